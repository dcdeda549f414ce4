"""Step over linters in a run of old tests. The probe does the same for Node's."""

from posixpath import basename

from workbench.runners.probes import LOG, ONLY_TESTS
from workbench.shell.parse import parse
from workbench.shell.programs import program_index
from workbench.shell.syntax import Script

LINTERS = "ruff black isort flake8 pylint mypy pyright gofmt golangci-lint staticcheck".split()
# The log is taken out of the environment once tests start, so a test can still run a linter.
SKIP = f'[ -z "${ONLY_TESTS}" ] || [ -z "${LOG}" ] || exit 0\n'
SKIPPING_SHIMS = {
    **dict.fromkeys(LINTERS, SKIP),
    "cargo": f'case "$1" in fmt|clippy) {SKIP};; esac\n',
    "go": f'case "$1" in vet) {SKIP};; esac\n',
}


def without_linters(command: str) -> str:
    """For those that no shim stands before, such as `python -m ruff`."""
    script = parse(command)
    for pipeline in reversed(script.pipelines if isinstance(script, Script) else []):
        first = pipeline.stages[0]
        words = first.values[program_index(first.values) :]
        if first.kind == "simple" and words and basename(words[0]) in LINTERS:
            command = f"{command[: pipeline.start]}true{command[pipeline.end :]}"
    return command
