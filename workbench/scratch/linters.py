"""Step over linters in a run of old tests. The probe does the same for Node's."""

from workbench.runners.probes import LOG, ONLY_TESTS

LINTERS = "ruff black isort flake8 pylint mypy pyright gofmt golangci-lint staticcheck".split()
# The log is taken out of the environment once tests start, so a test can still run a linter.
SKIP = f'[ -z "${ONLY_TESTS}" ] || [ -z "${LOG}" ] || exit 0\n'
SKIPPING_SHIMS = {
    **dict.fromkeys(LINTERS, SKIP),
    "cargo": f'case "$1" in fmt|clippy) {SKIP};; esac\n',
    "go": f'case "$1" in vet) {SKIP};; esac\n',
}
