"""The test runners of Ruby, PHP, Perl and the shell."""

from workbench.runners.table.entry import (
    SOME,
    Figures,
    Match,
    Runner,
    Summary,
    Tally,
    count_lines,
    find_line,
    number,
    number_after,
    number_before,
)
from workbench.runners.table.javascript import NODE


def _ran_less_the_rest(summary: Match, _before: str) -> Figures:
    """Reads a summary such as `5 runs, 1 failures, 1 errors, 2 skips`."""
    failed = number_before("failures?|errors", summary[0])
    idle = number_before("pending|skips|skipped|not run", summary[0])
    return number(summary["ran"]) - failed - idle, failed


def _rspec_figures(summary: Match, before: str) -> Figures:
    passed, failed = _ran_less_the_rest(summary, before)
    return passed, failed + number(summary["outside"])


_RSPEC = Summary(
    r"(?P<ran>\d+) examples?, \d+ failures?(?:, \d+ pending)?"
    r"(?=$|, (?P<outside>\d+) errors? occurred outside)",
    _rspec_figures,
)
RSPEC = Runner(
    "rspec",
    (" example, ", " examples, "),
    [
        ("fail", rf"\d+ examples?, {SOME} failures?\b"),
        # What is left is an error outside of the examples.
        ("broken", _RSPEC.with_failure),
        ("pass", _RSPEC.with_pass),
        ("vacuous", _RSPEC.with_anything),
    ],
    _RSPEC.tallies,
)

_MINITEST = Summary(
    r"(?P<ran>\d+) (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips",
    _ran_less_the_rest,
)
MINITEST = Runner(
    "minitest",
    (" assertions, ", "rake aborted!"),
    [
        ("fail", _MINITEST.with_failure),
        ("broken", r"File does not exist: \S+\.rb$"),
        ("pass", _MINITEST.with_pass),
        ("vacuous", _MINITEST.with_anything),
    ],
    _MINITEST.tallies,
)


def _phpunit_figures(summary: Match, before: str) -> Figures:
    ran = number_after(r"Tests:|OK \(", summary[0])
    failed = number_after("Errors:|Failures:", summary[0])
    idle = number_after("Skipped:|Incomplete:", summary[0])
    # A class with no test in it is counted as one test that gave a warning.
    empty = count_lines(r"\d+\) Warning\nNo tests found in class ", before)
    return ran - failed - idle - empty, failed


_PHPUNIT = Summary(
    r"OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: .*", _phpunit_figures
)
PHPUNIT = Runner(
    "PHPUnit",
    ("OK (", ", Assertions: ", "No tests executed!", "PHPUnit "),
    [
        ("fail", _PHPUNIT.with_failure),
        ("broken", r'Cannot open file ".*"\.$'),
        ("pass", _PHPUNIT.with_pass),
        ("vacuous", _PHPUNIT.with_anything),
        ("vacuous", r"No tests executed!"),
    ],
    _PHPUNIT.tallies,
)

_TAP_PASS = r"ok \d+\b(?!.*# *(?i:skip|todo))"
_TAP_FAIL = r"not ok \d+\b(?!.*# *(?i:todo))"
_TAP_SKIP = r"ok \d+\b.*# *(?i:skip|todo)"


def _prove_figures(summary: Match, before: str) -> Figures:
    failed = number_after(r" Tests: \d+ Failed:", before)
    idle = count_lines(rf"{_TAP_SKIP}|not ok \d+\b.*# *(?i:todo)", before)
    return number(summary["ran"]) - failed - idle, failed


def _prove_skipped_all(output: str) -> str | None:
    if find_line(_TAP_PASS, output):
        return None
    return find_line(_TAP_SKIP, output)


PROVE = Runner(
    "prove",
    ("Result: ",),
    [
        ("fail", r" +Failed tests?: +\d"),
        ("broken", r" +Parse errors: "),
        ("vacuous", r"Files=\d+, Tests=0,"),
        ("fail", r"Files=\d+, Tests=\d+,.*\nResult: FAIL$"),
        ("vacuous", _prove_skipped_all),
        ("pass", r"Result: PASS$"),
    ],
    Summary(r"Files=\d+, Tests=(?P<ran>\d+),", _prove_figures).tallies,
)

_BATS = Summary(r"(?P<ran>\d+) tests?, \d+ failures?\b.*", _ran_less_the_rest)
BATS = Runner(
    "bats --pretty",
    (" failure",),
    [("fail", _BATS.with_failure), ("pass", _BATS.with_pass), ("vacuous", _BATS.with_anything)],
    _BATS.tallies,
)


def _tap_tallies(output: str) -> list[Tally]:
    plan = find_line(r"1\.\.\d+\b", output)
    if plan is None:
        return []
    return [Tally(plan, count_lines(_TAP_PASS, output), count_lines(_TAP_FAIL, output))]


TAP = Runner(
    "TAP (bats)",
    ("1..",),
    [
        ("broken", r"not ok \d+ (?:bats-gather-tests|setup_\w+ failed)|Bail out!"),
        ("fail", _TAP_FAIL),
        ("pass", _TAP_PASS),
        ("vacuous", rf"1\.\.0\b|{_TAP_SKIP}"),
    ],
    _tap_tallies,
    repeats=(NODE.name, PROVE.name),
)
