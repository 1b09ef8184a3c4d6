name: vglint
description: Report the invented code, stubs and weakened tests that a change introduces.
branding:
  icon: shield
  color: green

inputs:
  scope:
    description: "`change` reports what the event introduces; `all` reports everything."
    default: change
  base:
    description: The revision to compare with, in place of the one that the event implies.
    default: ""
  fail-on:
    description: "`note`, `warning`, `error` or `never`. By default, as the project's config says."
    default: ""
  registry:
    description: "`true` asks the configured package index about the dependencies that a change declares."
    default: "false"
  checkers:
    description: "`true` asks tsc, go vet and cargo check about a change. They may run the project's code."
    default: "false"
  args:
    description: More paths and flags for `vglint check`, quoted as in a shell but never expanded.
    default: ""
  working-directory:
    description: The folder to report on.
    default: .
  sarif-file:
    description: Where to write the SARIF log. By default, a temporary file.
    default: ""
  upload-sarif:
    description: "`true` uploads the log to code scanning, which needs `security-events: write`."
    default: "false"
  category:
    description: The code scanning category. An upload replaces the last one of its category.
    default: vglint

outputs:
  findings:
    description: The number of findings.
    value: ${{ steps.scan.outputs.findings }}
  base:
    description: The revision that was compared with; empty if everything was reported.
    value: ${{ steps.scan.outputs.base }}
  sarif-file:
    description: The path of the SARIF log.
    value: ${{ steps.scan.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - name: Find Python
      id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.12"
        update-environment: false

    # Without -I, Python would import modules from the repository that is being scanned.
    - name: Install vglint
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv=$(mktemp -d "$RUNNER_TEMP/vglint.XXXXXX")
        "$PYTHON" -I -m venv "$venv"
        python="$venv/bin/python"
        [ -x "$python" ] || python="$venv/Scripts/python.exe"
        "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - name: Scan
      id: scan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_SCOPE: ${{ inputs.scope }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_REGISTRY: ${{ inputs.registry }}
        INPUT_CHECKERS: ${{ inputs.checkers }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
      run: |
        "$PYTHON" -I -X utf8 -m vglint.cli.action

    - name: Upload to code scanning
      if: ${{ !cancelled() && steps.scan.outputs.upload == 'true' }}
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.scan.outputs.sarif-file }}
        checkout_path: ${{ steps.scan.outputs.root }}
        category: ${{ inputs.category }}
