- id: vglint
  name: vglint
  description: Report the invented code, stubs and weakened tests that a change introduces.
  entry: vglint check --pre-commit
  language: python
  # Deleting a file can break another, and pre-commit passes no deleted file.
  always_run: true
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
