"""Python's test runners."""

import re

from workbench.runners.table.entry import (
    Figures,
    Match,
    Runner,
    Summary,
    Tally,
    find_all,
    line_of,
    number,
    number_after,
    number_before,
    passed_and_failed,
)

_FAILED = "(?:subtests? )?failed"
_ERRORS = "errors?"
_PASSED = "x?passed"
_IDLE = "skipped|deselected|xfailed|warnings?"


def _pytest_summary(word: str) -> str:
    count = r"\d+ [a-z ]{3,20}?"
    # A summary that is followed by a test's own result was printed by that test.
    return (
        rf"=* ?(?:{count}, ){{0,12}}{word}(?:, {count}){{0,12}}"
        r" in [\d.]+ ?s(?:econds)?(?: \([\d:]+\))? ?=*$(?!\n+(?:PASSED|SKIPPED|[.s]+)$)"
    )


def _pytest_progress(marks: str) -> str:
    return rf"(?:\S+ )?(?=[.sxXFER]+ +\[ *\d+%\]$)[.sxXFER]*[{marks}]"


def _without_captured_output(output: str) -> str:
    """What a failed test printed is shown above the short summary, and may be a summary too."""
    *reports, rest = output.split("= short test summary info =")
    kept = [report.partition("- Captured std")[0] for report in reports]
    return "\n".join([*kept, rest])


def _pytest_tallies(output: str) -> list[Tally]:
    pattern = _pytest_summary(rf"\d+ (?:{_FAILED}|{_ERRORS}|{_PASSED}|{_IDLE})")
    tallies = []
    for summary in find_all(pattern, _without_captured_output(output)):
        passed = number_before(_PASSED, summary[0])
        failed = number_before(f"{_FAILED}|{_ERRORS}", summary[0])
        tallies.append(Tally(line_of(summary), passed, failed))
    if tallies or "%]" not in output:
        return tallies
    # With -qq there is no summary, only a mark for each test.
    for progress in find_all(_pytest_progress(".sxXFE"), output):
        marks = progress[0].split()[-1]
        passed = marks.count(".") + marks.count("X")
        tallies.append(Tally(line_of(progress), passed, marks.count("F") + marks.count("E")))
    return tallies


PYTEST = Runner(
    "pytest",
    (" in ", "%]", "ERROR: ", "conftest", "INTERNALERROR"),
    [
        ("fail", _pytest_summary(rf"\d+ {_FAILED}")),
        ("fail", _pytest_progress("F")),
        ("broken", r"ERROR: (?:not found|file or directory not found|usage):"),
        ("broken", r"ImportError while loading conftest|INTERNALERROR>|!+ KeyboardInterrupt"),
        ("broken", _pytest_summary(rf"\d+ {_ERRORS}")),
        ("broken", r"!+ Interrupted: \d+ errors? during collection|" + _pytest_progress("E")),
        ("pass", _pytest_summary(rf"\d+ {_PASSED}")),
        ("vacuous", _pytest_summary(rf"(?:no tests ran|\d+ (?:{_IDLE}))")),
        ("vacuous", r"=* ?(?:[\d/]+|no) tests? collected.* in [\d.]+s"),
        ("pass", _pytest_progress(".X")),
        ("vacuous", _pytest_progress("sx")),
    ],
    _pytest_tallies,
)


def _unittest_figures(summary: Match, before: str) -> Figures:
    ran = number(summary["ran"])
    details = summary["details"] or ""
    failures = number_after("(?<!expected )failures=|errors=|successes=", details)
    # The details also count subtests and whole classes, which `ran` does not, so look at marks too.
    rows = find_all(r"[.sxuFE]+(?=\n[-=]{70}$)", before)
    marked = sum(row[0].count(".") for row in rows) + len(re.findall(r" \.\.\. ok$", before, re.M))
    passed = max(ran - number_after("=", details), min(marked, ran))
    return passed, min(failures, max(ran - passed, 1))


_UNITTEST = Summary(
    r"Ran (?P<ran>\d+) tests? in \S+\n+(?:OK|FAILED|NO TESTS RAN)(?: \((?P<details>.*)\))?$",
    _unittest_figures,
)
UNITTEST = Runner(
    "unittest",
    ("Ran ", "FAILED ("),
    [
        ("fail", r"FAILED \(failures="),
        ("broken", r"ERROR: (?:\S+ \(unittest\.loader\._FailedTest|setUp(?:Class|Module) )"),
        ("fail", r"FAILED \((?:errors|skipped|expected failures|unexpected successes)="),
        ("pass", _UNITTEST.with_pass),
        ("vacuous", r"Ran 0 tests in \S+\n+(?:OK|NO TESTS RAN)"),
        ("vacuous", r"(?:OK|NO TESTS RAN) \((?:skipped|expected failures)="),
    ],
    _UNITTEST.tallies,
)

# Only -v prints this. Without it a good run is silent, so a bad one is not counted either.
_DOCTEST = Summary(r"\d+ tests? in \d+ items?\.\n\d+ passed.*", passed_and_failed)
DOCTEST = Runner(
    "doctest",
    ("***Test Failed***", "Test passed."),
    [
        ("fail", r"\*\*\*Test Failed\*\*\* \d+ failures?"),
        ("pass", _DOCTEST.with_pass),
        ("vacuous", _DOCTEST.with_anything),
    ],
    _DOCTEST.tallies,
)
