"""Tools that start test runners: what they say when they start none, and how they mark lines."""

from collections import defaultdict

from workbench.runners.table.entry import Runner, find_all

MAKE = Runner(
    "make",
    ("make",),
    [
        ("broken", r"g?make(?:\[\d+\])?: \*\*\* No (?:rule to make target|targets specified)"),
        ("vacuous", r"g?make: (?:Nothing to be done for )?[`'][\w-]*(?:test|check|lint|verify)"),
    ],
)
NPM = Runner(
    "npm",
    ("Missing script", "no test specified"),
    [
        ("broken", r"npm (?:error|ERR!) Missing script"),
        ("vacuous", r"Error: no test specified"),
    ],
)
# pnpm pads the code of an error with thin spaces.
PNPM = Runner(
    "pnpm",
    ("ERR_PNPM_", "No projects matched"),
    [
        ("broken", r"[ \u2009]?ERR_PNPM_(?:RECURSIVE_RUN_)?NO_SCRIPT\b"),
        ("broken", r'[ \u2009]?ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\s+Command ".*" not found'),
        ("vacuous", r"No projects matched the filters"),
    ],
)
TURBO = Runner(
    "turbo",
    ("No tasks were executed", "No package found with name"),
    [("vacuous", r" *(?:WARNING +)?No tasks were executed| +[x×] No package found with name")],
)

# pnpm -r starts with `packages/x lint$ eslint`, and turbo with `x:lint: cache miss`.
_ANNOUNCEMENT = r"([\w@./-]+ [\w:-]+)\$ |([\w@./-]+:[\w:-]+): cache (?:hit|miss|bypass)"
# A test script is known without that, since `| tail` cuts it off.
_TEST_SCRIPT = r"([\w@.-]*/[\w@./-]+ test[\w:-]*|[\w@./-]+:test(?:[:-][\w:-]+)?): "
_MARK_CUES = ("$ ", ": cache ", " test:", ":test")


def split_by_package(output: str) -> list[str]:
    """The unmarked lines, then each package's without their mark. Packages run side by side."""
    if not any(cue in output for cue in _MARK_CUES):
        return [output]
    found = find_all(f"{_ANNOUNCEMENT}|{_TEST_SCRIPT}", output)
    marks = {match[1] or match[2] or match[3] for match in found}
    if not marks:
        return [output]
    unmarked = []
    packages = defaultdict(list)
    for line in output.split("\n"):
        mark, _, rest = line.partition(": ")
        if mark in marks:
            packages[mark].append(rest)
        else:
            unmarked.append(line)
    return ["\n".join(lines) + "\n" for lines in (unmarked, *packages.values())]
