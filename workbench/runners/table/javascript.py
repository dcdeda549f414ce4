"""JavaScript's test runners."""

import re

from workbench.runners.table.entry import (
    SOME,
    Figures,
    Match,
    Runner,
    Summary,
    count_lines,
    find_line,
    number,
    number_after,
    number_before,
    passed_and_failed,
)

_FILE = r"\S+\.[cm]?[jt]sx?"


def _node_figures(summary: Match, before: str) -> Figures:
    """Node counts a file with no test in it as one passing test."""
    files = count_lines(rf"(?:ok \d+ - |✔ ){_FILE}(?: \([\d.]+ms\))?$", before)
    return number_after("pass", summary[0]) - files, number_after("fail|cancelled", summary[0])


_NODE = Summary(r"[#ℹ] pass \d+$(?:\n[#ℹ] (?:skip|fail|cancelled) \d+$)*", _node_figures)
NODE = Runner(
    "node --test",
    ("# pass ", "ℹ pass ", "Could not find '"),
    [
        ("broken", rf"not ok \d+ - {_FILE}$|✖ {_FILE} \(|Could not find '.*'$"),
        ("fail", rf"[#ℹ] fail {SOME}$"),
        ("broken", rf"[#ℹ] cancelled {SOME}$"),
        ("pass", _NODE.with_pass),
        ("vacuous", _NODE.with_anything),
    ],
    _NODE.tallies,
)

_JEST_EMPTY_FILE = "Your test suite must contain at least one test"
_JEST = Summary(r"Tests: +(?:\d+ [a-z]+, )*\d+ total\b", passed_and_failed)
JEST = Runner(
    "jest",
    ("Tests: ", "No tests found"),
    [
        ("fail", r"Tests: +\d+ failed"),
        ("vacuous", rf" +{_JEST_EMPTY_FILE}"),
        ("broken", r"Test Suites: +\d+ failed"),
        ("broken", rf"Pattern: {_FILE} - 0 matches"),
        ("pass", r"Tests: .*\b\d+ passed"),
        ("vacuous", _JEST.with_anything),
        ("vacuous", r"No tests found(?:, exiting with code| related)"),
    ],
    _JEST.tallies,
)

_VITEST_EMPTY_FILE = "No test (?:suite )?found in "
_VITEST = Summary(
    r" +Tests +(?:no tests|\d+ (?:failed|passed|expected fail|skipped|todo)).*", passed_and_failed
)
VITEST = Runner(
    "vitest",
    (" Tests  ", "No test files found"),
    [
        ("fail", _VITEST.with_failure),
        ("vacuous", rf"Error: {_VITEST_EMPTY_FILE}"),
        ("broken", r" *Test Files +\d+ failed| +Errors +\d+ errors?$"),
        ("broken", rf"No test files found.*\n\s*filter: +{_FILE}$"),
        ("pass", _VITEST.with_pass),
        ("vacuous", _VITEST.with_anything),
        ("vacuous", r"No test files found, exiting"),
    ],
    _VITEST.tallies,
)


def _json_figures(summary: Match, _before: str) -> Figures:
    totals = summary[0]
    return number_after('"numPassedTests":', totals), number_after('"numFailedTests":', totals)


_JSON = Summary(r'\{(?:"num\w+":\d+,)+', _json_figures)
JSON_REPORT = Runner(
    "jest or vitest, as JSON",
    ('"numPassedTests":',),
    [
        ("fail", _JSON.with_failure),
        ("vacuous", rf'\{{"num.*(?:{_JEST_EMPTY_FILE}|"message":"{_VITEST_EMPTY_FILE})'),
        ("broken", rf'\{{(?:"num\w+":\d+,)*"numFailedTestSuites":{SOME}'),
        ("pass", _JSON.with_pass),
        ("vacuous", _JSON.with_anything),
    ],
    _JSON.tallies,
    repeats=(JEST.name, VITEST.name),
)

# A file that cannot be loaded, or is empty, is reported as a failed test named after the file.
_JUNIT_FILE = r' *<testcase classname="(?P<file>[^"\n]*)" name="(?P=file)".*\n *<failure '


def _junit_figures(summary: Match, _before: str) -> Figures:
    report = summary[0]
    suites = "".join(re.findall(r"^ *<testsuite .*", report, re.M))
    failed = number_after(' failures="| errors="', suites)
    passed = number_after(' tests="', suites) - number_after(' skipped="', suites) - failed
    return passed, max(failed - count_lines(_JUNIT_FILE, report), 0)


_JUNIT = Summary(r"<testsuites .*(?:\n(?!</testsuites>).*)*", _junit_figures)
JUNIT_REPORT = Runner(
    "vitest, as JUnit",
    ('<testsuites name="vitest tests"',),
    [
        ("fail", _JUNIT.with_failure),
        ("vacuous", rf' *<failure message="{_VITEST_EMPTY_FILE}'),
        ("broken", _JUNIT_FILE),
        ("pass", _JUNIT.with_pass),
        ("vacuous", _JUNIT.with_anything),
    ],
    _JUNIT.tallies,
    repeats=(VITEST.name, JSON_REPORT.name),
)


def _mocha_figures(summary: Match, _before: str) -> Figures:
    return number_before("passing", summary[0]), number_before("failing", summary[0])


_MOCHA = Summary(r" +\d+ (?:passing \(|failing$)", _mocha_figures)
MOCHA = Runner(
    "mocha",
    (" passing (", " failing", "Exception during run", "No test files found"),
    [
        ("fail", _MOCHA.with_failure),
        ("broken", r" *Exception during run:|Warning: Cannot find any files matching pattern"),
        ("pass", _MOCHA.with_pass),
        ("vacuous", r" +0 passing \(|Error: No test files found"),
    ],
    _MOCHA.tallies,
)


def _jasmine_figures(summary: Match, _before: str) -> Figures:
    failed = number_before("failures?", summary[0])
    return number(summary["ran"]) - failed - number_before("pending", summary[0]), failed


_JASMINE = Summary(
    r"(?P<ran>\d+) specs?, \d+ failures?(?:, \d+ pending specs?)?$", _jasmine_figures
)
JASMINE = Runner(
    "jasmine",
    (" spec, ", " specs, ", "No specs found", "describe with no children"),
    [
        ("fail", _JASMINE.with_failure),
        ("broken", r"Suite error: "),
        ("pass", _JASMINE.with_pass),
        ("vacuous", _JASMINE.with_anything),
        ("vacuous", r"No specs found$|Error: describe with no children"),
    ],
    _JASMINE.tallies,
)

_AVA_FAILED = "(?:tests?|hooks?) failed"
_AVA_CRASHED = "uncaught exceptions?|unhandled rejections?"
_AVA_LINE = (
    rf"  \d+ (?:tests? (?:passed|skipped|todo)|known failures?|{_AVA_FAILED}|{_AVA_CRASHED})$"
)


def _ava_figures(summary: Match, before: str) -> Figures:
    passed = number_before("tests? passed", summary[0])
    failed = number_before(f"{_AVA_FAILED}|{_AVA_CRASHED}", summary[0])
    if failed and not passed:
        # Once a test has failed, the summary leaves out those that passed.
        passed = count_lines(r"  ✔ (?!\[expected fail\])", before)
    return passed, failed


_AVA = Summary(rf"{_AVA_LINE}(?:\n{_AVA_LINE})*", _ava_figures)
AVA = Runner(
    "ava",
    ("  ─\n", "  ✘ "),
    [
        ("fail", rf"  {SOME} {_AVA_FAILED}$"),
        ("broken", rf"  {SOME} (?:{_AVA_CRASHED})$"),
        ("broken", rf"  ✘ .* did not match the filters:\n+  \* {_FILE}$"),
        ("pass", _AVA.with_pass),
        ("vacuous", _AVA.with_anything),
        ("vacuous", r"  ✘ (?:Couldn’t find any |No tests found in |.* did not match the filters:)"),
    ],
    _AVA.tallies,
)

_PLAYWRIGHT_LINE = r"  \d+ (?:passed \([\d.]+\w+\)|failed|flaky|skipped|interrupted|did not run)$"
_PLAYWRIGHT_NO_TESTS = r"Error: No tests found\.?$"


def _playwright_figures(summary: Match, before: str) -> Figures | None:
    lines = "\n".join(re.findall(f"^{_PLAYWRIGHT_LINE}", summary[0], re.M))
    passed = number_before("passed|flaky", lines)
    failed = number_before("failed|interrupted", lines)
    # Any program may print `  3 skipped`, so it needs a sign of Playwright, or to stand alone.
    announced = " › " in before + summary[0] or find_line(r"Running \d+ tests? using ", before)
    if not passed and not announced and before.strip():
        return None
    if not failed and "flaky" not in lines:
        # An expected failure is crossed in the list, and then counted as passed.
        passed -= count_lines(r" +✘ +\d+ .* › ", before)
    return passed, failed


def _playwright_could_not_load(output: str) -> str | None:
    if not find_line(_PLAYWRIGHT_NO_TESTS, output):
        return None
    return find_line(r"\w*Error: (?!No tests found)", output)


_PLAYWRIGHT = Summary(rf"{_PLAYWRIGHT_LINE}(?:\n{_PLAYWRIGHT_LINE}|\n    .*)*", _playwright_figures)
PLAYWRIGHT = Runner(
    "Playwright",
    (" passed (", " skipped", " › ", "Error: No tests found", "Listing tests:"),
    [
        ("fail", _PLAYWRIGHT.with_failure),
        ("broken", _playwright_could_not_load),
        ("pass", _PLAYWRIGHT.with_pass),
        ("vacuous", _PLAYWRIGHT.with_anything),
        ("vacuous", rf"{_PLAYWRIGHT_NO_TESTS}|Total: \d+ tests? in \d+ files?$"),
    ],
    _PLAYWRIGHT.tallies,
)


def _deno_figures(summary: Match, before: str) -> Figures:
    passed, failed = passed_and_failed(summary, before)
    if not failed and " passed (" not in summary[0]:
        # No step passed, so a test that has steps skipped them all.
        passed -= count_lines(r"\S.* \.\.\.\n  \S.* \.\.\. ignored \(", before)
    return passed, failed


_DENO = Summary(r"(?:ok|FAILED) \| \d+ passed.*", _deno_figures)
DENO = Runner(
    "deno",
    ("ok | ", "FAILED | ", "error: No test modules", "error: Type checking", "error: Import '"),
    [
        ("fail", r".* \.\.\. FAILED \(\d"),
        ("broken", r"Uncaught error from \S+ FAILED"),
        ("fail", _DENO.with_failure),
        ("broken", r"error: (?:Type checking failed|Import '.*' failed)"),
        ("pass", _DENO.with_pass),
        ("vacuous", _DENO.with_anything),
        ("vacuous", r"error: No test modules found"),
    ],
    _DENO.tallies,
)


def _bun_figures(summary: Match, _before: str) -> Figures:
    return number_before("pass", summary[0]), number_before("fail", summary[0])


_BUN = Summary(r" +\d+ pass\n(?: +\d+ [a-z ]+\n){0,4} +\d+ fail$", _bun_figures)
_BUN_NO_FILE = "The following filters did not match any test files"
BUN = Runner(
    "bun",
    ("bun test v", " pass\n", " matched 0 tests"),
    [
        ("fail", r"\(fail\) "),
        ("broken", r"# Unhandled error between tests"),
        ("fail", _BUN.with_failure),
        ("broken", rf'Test filter ".*" had no matches|{_BUN_NO_FILE}.*\n {_FILE}$'),
        ("pass", _BUN.with_pass),
        ("vacuous", _BUN.with_anything),
        ("vacuous", rf'error: regex ".*" matched 0 tests|No tests found!$|{_BUN_NO_FILE}'),
    ],
    _BUN.tallies,
)
