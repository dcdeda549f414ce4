"""How each test runner reports. To add one, write its entry in `table/`, list it here, and record
real outputs to test it.

Entries read output, never the command, because `make test` or a script hides the runner's name.
"""

from workbench.runners.table import compiled, javascript, launchers, python, scripting
from workbench.runners.table.compiled import unwrap_go_json
from workbench.runners.table.entry import Runner, find_line

__all__ = ["FALLBACKS", "RUNNERS", "Runner", "find_line", "plain_parts"]

RUNNERS = [
    python.PYTEST,
    python.UNITTEST,
    compiled.CARGO,
    compiled.NEXTEST,
    compiled.GO,
    compiled.CTEST,
    compiled.MAVEN,
    compiled.GRADLE,
    compiled.DOTNET,
    javascript.NODE,
    javascript.JEST,
    javascript.VITEST,
    javascript.JSON_REPORT,
    javascript.JUNIT_REPORT,
    javascript.MOCHA,
    javascript.JASMINE,
    javascript.AVA,
    javascript.PLAYWRIGHT,
    javascript.DENO,
    javascript.BUN,
    scripting.RSPEC,
    scripting.MINITEST,
    scripting.PHPUNIT,
    scripting.PROVE,
    scripting.BATS,
]

# These decide an outcome only when no runner above spoke, since its output can hold such lines too.
FALLBACKS = [
    python.DOCTEST,
    scripting.TAP,
    launchers.MAKE,
    launchers.NPM,
    launchers.PNPM,
    launchers.TURBO,
]


def plain_parts(output: str) -> list[str]:
    """The output as the runners wrote it: one part for each package of a workspace."""
    return [unwrap_go_json(part) for part in launchers.split_by_package(output)]
