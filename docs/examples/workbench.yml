# Save as .github/workflows/workbench.yml, with OWNER and REF saying where your copy is.
name: workbench
on: pull_request
permissions:
  contents: read
jobs:
  contract:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The code that was reviewed, not GitHub's trial merge; and the history behind it.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      # Install here whatever your checks need.
      - uses: OWNER/review-workbench@REF
