PYTHON ?= python3
TARGET ?= .
VENV := .venv
BIN := $(VENV)/bin
HOST_CLIS ?= $(VENV)/host-clis

# Through the environment, so that a path with spaces or quotes stays one word.
export SCAN_TARGET := $(value TARGET)

.PHONY: scan test test-hosts lint docs

scan: $(VENV)/runtime.stamp
	@case "$$SCAN_TARGET" in "~"/*) SCAN_TARGET="$$HOME/$${SCAN_TARGET#*/}";; esac; \
	$(BIN)/vglint check $(FLAGS) -- "$$SCAN_TARGET"

test: $(VENV)/dev.stamp
	$(BIN)/pytest -q -n auto

test-hosts: $(VENV)/dev.stamp
	@tests/real_hosts/run "$(HOST_CLIS)" $(BIN)/pytest -q $(FLAGS)

lint: $(VENV)/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/vglint check

docs: $(VENV)/dev.stamp
	$(BIN)/python -m scripts.reference
	$(BIN)/python -m scripts.screenshot

$(VENV)/runtime.stamp: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "vglint needs Python 3.11 or later: set PYTHON=")'
	@echo "Setting up $(VENV)" >&2
	@$(PYTHON) -m venv $(VENV)
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable . >&2
	@touch $@

$(VENV)/dev.stamp: $(VENV)/runtime.stamp
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]' >&2
	@touch $@
