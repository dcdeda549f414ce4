- id: workbench-scan
  name: Lessons, on the changed lines
  entry: workbench scan --base HEAD
  language: python
  pass_filenames: false
  stages: [pre-commit]
- id: workbench-receipt
  name: What is pushed has a receipt
  entry: workbench hook pre-push
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-push]
