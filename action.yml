name: Review Workbench
description: Re-run a branch's frozen checks, and hold it to the base branch's gate.
inputs:
  base:
    description: The branch that this one will land on. By default, the pull request's base.
    default: ""
  require-plan:
    description: Fail a branch that touches no frozen plan.
    default: "false"
runs:
  using: composite
  steps:
    - name: Install the workbench, apart from the project's own Python
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/workbench"
        "$RUNNER_TEMP/workbench/bin/pip" install --quiet \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
    - name: Judge the branch
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        REQUIRE_PLAN: ${{ inputs.require-plan }}
      run: |
        options=(--yes)
        if [ -n "$BASE" ]; then options+=(--base "$BASE"); fi
        if [ "$REQUIRE_PLAN" = true ]; then options+=(--require-plan); fi
        "$RUNNER_TEMP/workbench/bin/workbench" ci "${options[@]}"
