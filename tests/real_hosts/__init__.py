"""The real agent CLIs, each driven by a scripted model. `make test-hosts` runs these."""
