"""The test runners of Rust, Go, C, the JVM and .NET."""

import json
import re
from bisect import bisect_left

from workbench.runners.table.entry import (
    SOME,
    Figures,
    Match,
    Runner,
    Summary,
    Tally,
    count_lines,
    find_all,
    find_line,
    line_of,
    number,
    number_after,
    number_before,
    passed_and_failed,
)


def _cargo_figures(summary: Match, before: str) -> Figures | None:
    # `nextest --no-capture` lets each test's own summary through, and then sums them itself.
    if " START [" in before:
        return None
    return passed_and_failed(summary, before)


_CARGO = Summary(r"test result: (?:ok|FAILED)\. \d+ passed.*", _cargo_figures)
CARGO = Runner(
    "cargo",
    ("test result: ", "error", "Executable "),
    [
        ("fail", r"test result: FAILED|error: test failed, to rerun"),
        ("broken", r"error: (?:could not compile|no \w+ target named|could not find `Cargo)"),
        ("broken", r"error: package ID specification .* did not match"),
        ("pass", _CARGO.with_pass),
        ("vacuous", _CARGO.with_anything),
        ("vacuous", r" +Executable [^(\n]*\(.*target/"),
    ],
    _CARGO.tallies,
)


def _nextest_figures(summary: Match, _before: str) -> Figures:
    passed = number(summary["passed"])
    return passed, max(number(summary["ran"]) - passed, 0)


_NEXTEST = Summary(
    r" +Summary \[ *[\d.]+s\] (?P<ran>\d+)(?:/\d+)? tests? run: (?P<passed>\d+) passed",
    _nextest_figures,
)
NEXTEST = Runner(
    "cargo nextest",
    (" Summary [", "error: no tests to run"),
    [
        ("fail", _NEXTEST.with_failure),
        ("pass", _NEXTEST.with_pass),
        ("vacuous", _NEXTEST.with_anything),
        ("vacuous", r"error: no tests to run$"),
    ],
    _NEXTEST.tallies,
)

_GO_PASSED = r"ok +\t\S+\t(?:[\d.]+s|\(cached\))(?!.*\[no tests to run\])"
_GO_FAILED = r"FAIL\t\S+\t[\d.]+s"
_GO_NOT_BUILT = r"FAIL\t\S+ \[(?:build|setup) failed\]"


def unwrap_go_json(output: str) -> str:
    """`go test -json` carries its ordinary output in pieces."""
    if '"Action":"output"' not in output:
        return output
    piece = r'^\{"Time":.*"Output":("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*").*\n?'
    return re.sub(piece, lambda match: json.loads(match[1], strict=False), output, flags=re.M)


def _go_leaves(output: str) -> list[Match]:
    """A test that has subtests passes even if they are all skipped, so only leaves count."""
    results = list(find_all(r" *--- (?P<word>PASS|FAIL|SKIP): (?P<name>\S+)", output))
    names = sorted(result["name"] for result in results)
    leaves = []
    for result in results:
        prefix = result["name"] + "/"
        index = bisect_left(names, prefix)
        if index == len(names) or not names[index].startswith(prefix):
            leaves.append(result)
    return leaves


def _go_skipped_all(output: str) -> str | None:
    leaves = _go_leaves(output)
    if leaves and all(leaf["word"] == "SKIP" for leaf in leaves):
        return line_of(leaves[0]).lstrip()
    return None


def _go_tallies(output: str) -> list[Tally]:
    """Without -v a test that passes is not named, so packages are counted instead."""
    line = find_line(f"{_GO_PASSED}|{_GO_FAILED}|{_GO_NOT_BUILT}|=== RUN ", output)
    if line is None:
        return []
    passed = count_lines(_GO_PASSED, output)
    failed = count_lines(_GO_FAILED, output)
    if find_line(r"=== RUN | *--- (?:PASS|SKIP): ", output):
        words = [leaf["word"] for leaf in _go_leaves(output)]
        passed = words.count("PASS")
        # A package can fail with no leaf to blame, as when it times out.
        failed = max(words.count("FAIL"), failed)
    return [Tally(line, passed, failed + count_lines(_GO_NOT_BUILT, output))]


GO = Runner(
    "go",
    ("\t", "--- ", "no packages"),
    [
        ("fail", r" *--- FAIL: "),
        ("broken", _GO_NOT_BUILT),
        ("fail", _GO_FAILED),
        ("vacuous", _go_skipped_all),
        ("pass", _GO_PASSED),
        ("vacuous", r"(?:ok|\?) +\t.*\[no test(?:s to run| files)\]|no packages to test"),
        ("vacuous", r"\t\S+\t+coverage: 0\.0% of statements"),
    ],
    _go_tallies,
)

_CTEST_TEST = r" *\d+/\d+ Test +#\d+: .*"


def _ctest_figures(summary: Match, before: str) -> Figures:
    failed = number_before("tests failed", summary[0])
    skipped = count_lines(rf"{_CTEST_TEST}\*\*\*Skipped", before)
    return number_after("out of", summary[0]) - failed - skipped, failed


_CTEST = Summary(r"\d+% tests passed, .*", _ctest_figures)
CTEST = Runner(
    "ctest",
    ("tests passed, ", "No tests were found", "No test configuration", "Failed to change working"),
    [
        ("fail", rf"{_CTEST_TEST}\*\*\*(?:Failed|Exception)"),
        ("broken", r"\t *\d+ - .* \((?:Not Run|Timeout)\)|Failed to change working directory to "),
        ("fail", _CTEST.with_failure),
        ("pass", rf"{_CTEST_TEST} Passed "),
        ("vacuous", rf"{_CTEST_TEST}\*\*\*Skipped"),
        ("pass", r"100% tests passed"),
        ("vacuous", r"No tests were found!!!|No test configuration file found!"),
    ],
    _CTEST.tallies,
)


def _maven_figures(summary: Match, _before: str) -> Figures:
    failed = number_after("Failures:|Errors:", summary[0])
    return number_after("run:", summary[0]) - failed - number_after("Skipped:", summary[0]), failed


# The line for one class goes on to give its time, so this matches only a module's total.
_MAVEN = Summary(
    r"(?:\[\w+\] )?Tests run: \d+(?:, (?:Failures|Errors|Skipped|Flakes): \d+)+$", _maven_figures
)
MAVEN = Runner(
    "Maven",
    ("Tests run: ", "BUILD ", "[ERROR] "),
    [
        ("fail", rf"(?:\[\w+\] )?Tests run: \d+, Failures: (?:{SOME}|0, Errors: {SOME})"),
        ("broken", r"\[ERROR\] (?:COMPILATION ERROR|.*No tests matching pattern)"),
        ("broken", r"\[ERROR\] .*(?:Could not resolve|there is no POM|Non-parseable POM)"),
        ("fail", r"\[INFO\] BUILD FAILURE"),
        ("pass", _MAVEN.with_pass),
        ("vacuous", _MAVEN.with_anything),
        ("vacuous", r"\[INFO\] (?:No tests to run|Tests are skipped)"),
    ],
    _MAVEN.tallies,
)

_GRADLE_TASK = r"> Task (?P<task>\S*:(?:test|(?:test\w*|unit|integration|functional|jvm)Test))"
_GRADLE_TEST = r"(?=\S.* > ).* "
_GRADLE_FAILED = rf"\d+ tests? completed, {SOME} failed"


def _gradle_tallies(output: str) -> list[Tally]:
    """Unless `testLogging` names each test, a good run gives no figure. Then tasks are counted."""
    line = find_line(f"{_GRADLE_TEST}PASSED$", output)
    if line:
        passed = count_lines(f"{_GRADLE_TEST}PASSED$", output)
        return [Tally(line, passed, count_lines(f"{_GRADLE_TEST}FAILED$", output))]
    runs = list(find_all(rf"{_GRADLE_TASK}(?P<state> FAILED| UP-TO-DATE| FROM-CACHE)?$", output))
    if not runs:
        return []
    # A task's heading is printed again whenever its output resumes.
    tasks = {run["task"] for run in runs}
    stopped = {run["task"] for run in runs if run["state"] == " FAILED"}
    failed = count_lines(_GRADLE_FAILED, output)
    passed = max(len(tasks) - max(len(stopped), failed), 0)
    if find_line(f"{_GRADLE_TEST}SKIPPED$", output):
        # Tests are being named, and none is named as passed.
        passed = 0
    return [Tally(line_of(runs[0]), passed, failed)]


def _gradle_ran_one(output: str) -> str | None:
    return next((tally.line for tally in _gradle_tallies(output) if tally.passed), None)


GRADLE = Runner(
    "Gradle",
    ("> Task :", "FAILURE: Build failed", " completed, "),
    [
        ("fail", _GRADLE_FAILED),
        ("broken", r"Execution failed for task '\S*:compile\w+'|Task '.*' not found in "),
        ("broken", r"The specified project directory '.*' does not exist"),
        ("vacuous", r"> (?:No tests found for given includes|.* did not discover any tests)"),
        ("pass", _gradle_ran_one),
        ("vacuous", rf"{_GRADLE_TASK} (?:NO-SOURCE|SKIPPED)$|{_GRADLE_TEST}SKIPPED$"),
    ],
    _gradle_tallies,
)


def _dotnet_figures(summary: Match, _before: str) -> Figures:
    return number_after("Passed:", summary[0]), number_after("Failed:", summary[0])


_DOTNET = Summary(
    r"(?:Passed|Failed|Skipped)! +- Failed: .*|Test Run \w+\.\nTotal tests: .*(?:\n +\w+: \d+$)*",
    _dotnet_figures,
)
DOTNET = Runner(
    "dotnet test",
    ("- Failed: ", "Total tests: ", "No test matches", "No test is available", "proj]", "MSBUILD"),
    [
        ("fail", _DOTNET.with_failure),
        ("broken", r"MSBUILD : error |(?=.*proj\]$).*: error [A-Z]+\d+: "),
        ("pass", _DOTNET.with_pass),
        ("vacuous", _DOTNET.with_anything),
        ("vacuous", r"No test (?:matches the given testcase filter|is available in) "),
    ],
    _DOTNET.tallies,
)
