"""How each test runner reports. To add one, add an entry to RUNNERS and a real output to test it.

Entries read output, never the command, because `make test` or a script hides the runner's name.
"""

import json
import re
from collections.abc import Callable

from msgspec import Struct

from workbench.domain.criteria import Outcome

Sign = str | Callable[[str], str | None]
"""A pattern for the start of a line, or a function that returns the telling line."""


class Runner(Struct):
    name: str
    cues: tuple[str, ...]
    """Output with none of these is not this runner's, and is spared the patterns."""
    signs: list[tuple[Outcome, Sign]]
    """The first sign that is found decides."""


def find_line(sign: Sign, output: str) -> str | None:
    if callable(sign):
        return sign(output)
    match = re.search(f"^(?:{sign})", output, re.M)
    if match is None:
        return None
    return output[match.start() :].lstrip("\n").partition("\n")[0]


def _pytest_summary(word: str) -> str:
    count = r"\d+ [a-z ]{3,20}?"
    # A summary that is followed by a test's own result was printed by that test.
    return (
        rf"=* ?(?:{count}, )*{word}(?:, {count})* in [\d.]+ ?s(?:econds)?(?: \([\d:]+\))? ?=*$"
        r"(?!\n+(?:PASSED|SKIPPED|[.s]+)$)"
    )


def _pytest_progress(marks: str) -> str:
    return rf"(?:\S+ )?(?=[.sxXFER]+ +\[ *\d+%\]$)[.sxXFER]*[{marks}]"


def _unittest_ran_one(output: str) -> str | None:
    # A class that is skipped whole is counted as skipped but not as run, so look at marks too.
    marked = re.search(r"^s*\.[.sx]*\n-{70}$| \.\.\. ok$", output, re.M)
    for run in re.finditer(r"^(Ran (\d+) tests? in \S+)\n+OK(?: \((.*)\))?$", output, re.M):
        # Counts are read as floats, since int() refuses a very long number.
        idle = sum(map(float, re.findall(r"=(\d+)", run[3] or "")))
        if float(run[2]) > idle or (marked and float(run[2])):
            return run[1]
    return None


def _go_skipped_all(output: str) -> str | None:
    """A test that has subtests passes even if they are all skipped, so only leaves count."""
    results = list(
        re.finditer(r"^ *(?P<line>--- (?P<word>PASS|SKIP): (?P<name>\S+).*)", output, re.M)
    )
    parents = set()
    for result in results:
        name = result["name"]
        parents |= {name[: slash.start()] for slash in re.finditer("/", name)}
    leaves = [result for result in results if result["name"] not in parents]
    if leaves and all(leaf["word"] == "SKIP" for leaf in leaves):
        return leaves[0]["line"]
    return None


_NODE_FILE = r"\S+\.[cm]?[jt]sx?"


def _node_ran_one(output: str) -> str | None:
    """Node counts a file with no test in it as one passing test."""
    files = len(re.findall(rf"^(?:ok \d+ - |✔ ){_NODE_FILE}(?: \([\d.]+ms\))?$", output, re.M))
    counts = list(re.finditer(r"^[#ℹ] pass (\d+)$", output, re.M))
    passed = sum(float(count[1]) for count in counts)
    return counts[-1][0] if passed > files else None


def _maven_ran_one(output: str) -> str | None:
    totals = re.finditer(r"^(?:\[\w+\] )?Tests run: (\d+),.*Skipped: (\d+)$", output, re.M)
    return next((total[0] for total in totals if float(total[1]) > float(total[2])), None)


def _prove_skipped_all(output: str) -> str | None:
    if find_line(_TAP_PASS, output):
        return None
    return find_line(_TAP_SKIP, output)


def unwrap_go_json(output: str) -> str:
    """`go test -json` carries its ordinary output in pieces."""
    piece = r'^\{"Time":.*"Output":("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*").*\n?'
    return re.sub(piece, lambda match: json.loads(match[1], strict=False), output, flags=re.M)


_TAP_PASS = r"ok \d+\b(?!.*# *(?i:skip|todo))"
_TAP_SKIP = r"ok \d+\b.*# *(?i:skip|todo)"
_SOME = r"[1-9]\d*"

RUNNERS = [
    Runner(
        "pytest",
        (" in ", "%]", "ERROR: ", "conftest", "INTERNALERROR"),
        [
            ("fail", _pytest_summary(r"\d+ (?:subtests? )?failed")),
            ("fail", _pytest_progress("F")),
            ("broken", r"ERROR: (?:not found|file or directory not found|usage):"),
            ("broken", r"ImportError while loading conftest|INTERNALERROR>|!+ KeyboardInterrupt"),
            ("broken", _pytest_summary(r"\d+ errors?")),
            ("broken", r"!+ Interrupted: \d+ errors? during collection|" + _pytest_progress("E")),
            ("pass", _pytest_summary(r"\d+ x?passed")),
            ("vacuous", _pytest_summary(r"(?:no tests ran|\d+ (?:skipped|deselected|xfailed))")),
            ("vacuous", _pytest_summary(r"\d+ warnings?")),
            ("vacuous", r"=* ?(?:[\d/]+|no) tests? collected.* in [\d.]+s"),
            ("pass", _pytest_progress(".X")),
            ("vacuous", _pytest_progress("sx")),
        ],
    ),
    Runner(
        "unittest",
        ("Ran ", "FAILED ("),
        [
            ("fail", r"FAILED \(failures="),
            ("broken", r"ERROR: (?:\S+ \(unittest\.loader\._FailedTest|setUp(?:Class|Module) )"),
            ("fail", r"FAILED \((?:errors|skipped|expected failures|unexpected successes)="),
            ("pass", _unittest_ran_one),
            ("vacuous", r"Ran 0 tests in \S+\n+(?:OK|NO TESTS RAN)"),
            ("vacuous", r"(?:OK|NO TESTS RAN) \((?:skipped|expected failures)="),
        ],
    ),
    Runner(
        "cargo",
        ("test result: ", "error", "Executable "),
        [
            ("fail", r"test result: FAILED|error: test failed, to rerun"),
            ("broken", r"error: (?:could not compile|no \w+ target named|could not find `Cargo)"),
            ("broken", r"error: package ID specification .* did not match"),
            ("pass", rf"test result: ok\. {_SOME} passed"),
            ("vacuous", r"test result: ok\. 0 passed| +Executable .*\(.*target/"),
        ],
    ),
    Runner(
        "go",
        ("\t", "--- ", "no packages"),
        [
            ("fail", r" *--- FAIL: "),
            ("broken", r"FAIL\t\S+ \[(?:build|setup) failed\]"),
            ("fail", r"FAIL\t\S+\t[\d.]+s"),
            ("vacuous", _go_skipped_all),
            ("pass", r"ok +\t\S+\t(?:[\d.]+s|\(cached\))(?!.*\[no tests to run\])"),
            ("vacuous", r"(?:ok|\?) +\t.*\[no test(?:s to run| files)\]|no packages to test"),
            ("vacuous", r"\t\S+\t+coverage: 0\.0% of statements"),
        ],
    ),
    Runner(
        "node --test",
        ("# pass ", "ℹ pass ", "Could not find '"),
        [
            ("broken", rf"not ok \d+ - {_NODE_FILE}$|✖ {_NODE_FILE} \(|Could not find '.*'$"),
            ("fail", rf"[#ℹ] fail {_SOME}$"),
            ("broken", rf"[#ℹ] cancelled {_SOME}$"),
            ("pass", _node_ran_one),
            ("vacuous", r"[#ℹ] pass \d+$"),
        ],
    ),
    Runner(
        "jest",
        ("Tests: ", "No tests found"),
        [
            ("fail", r"Tests: +\d+ failed"),
            ("broken", r"Test Suites: +\d+ failed"),
            ("broken", rf"Pattern: {_NODE_FILE} - 0 matches"),
            ("pass", r"Tests: .*\b\d+ passed"),
            ("vacuous", r"Tests: .*\d+ total$|No tests found(?:, exiting with code| related)"),
        ],
    ),
    Runner(
        "vitest",
        (" Tests  ", "No test files found"),
        [
            ("fail", r" +Tests +\d+ failed"),
            ("vacuous", r"Error: No test (?:suite )?found in "),
            ("broken", r" *Test Files +\d+ failed| +Errors +\d+ errors?$"),
            ("broken", rf"No test files found.*\s+filter: +{_NODE_FILE}$"),
            ("pass", r" +Tests .*\b\d+ passed"),
            ("vacuous", r" +Tests +(?:no tests|\d+ (?:skipped|todo))|No test files found, exiting"),
        ],
    ),
    Runner(
        "mocha",
        (" passing (", " failing", "Exception during run", "No test files found"),
        [
            ("fail", rf" +{_SOME} failing$"),
            ("broken", r" *Exception during run:|Warning: Cannot find any files matching pattern"),
            ("pass", rf" +{_SOME} passing \("),
            ("vacuous", r" +0 passing \(|Error: No test files found"),
        ],
    ),
    Runner(
        "ctest",
        ("tests passed, ", "No tests were found", "No test configuration"),
        [
            ("fail", r" *\d+/\d+ Test +#\d+: .*\*\*\*(?:Failed|Exception)"),
            ("broken", r"\t *\d+ - .* \((?:Not Run|Timeout)\)"),
            ("fail", rf"\d+% tests passed, {_SOME} tests failed"),
            ("pass", r" *\d+/\d+ Test +#\d+: .* Passed "),
            ("vacuous", r" *\d+/\d+ Test +#\d+: .*\*\*\*Skipped"),
            ("pass", r"100% tests passed"),
            ("vacuous", r"No tests were found!!!|No test configuration file found!"),
        ],
    ),
    Runner(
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
    ),
    Runner(
        "bats --pretty",
        (" failure",),
        [
            ("fail", rf"\d+ tests?, {_SOME} failures?\b"),
            ("vacuous", r"0 tests, 0 failures|(\d+) tests?, 0 failures, \1 skipped"),
            ("pass", r"\d+ tests?, 0 failures"),
        ],
    ),
    Runner(
        "Maven",
        ("Tests run: ", "BUILD ", "[ERROR] "),
        [
            ("fail", rf"(?:\[\w+\] )?Tests run: \d+, Failures: (?:{_SOME}|0, Errors: {_SOME})"),
            ("broken", r"\[ERROR\] (?:COMPILATION ERROR|.*No tests matching pattern)"),
            ("broken", r"\[ERROR\] .*(?:Could not resolve|there is no POM|Non-parseable POM)"),
            ("fail", r"\[INFO\] BUILD FAILURE"),
            ("pass", _maven_ran_one),
            ("vacuous", r"(?:\[\w+\] )?Tests run: \d+,.*Skipped: \d+$"),
            ("vacuous", r"\[INFO\] (?:No tests to run|Tests are skipped)"),
        ],
    ),
]

# Consulted only when no runner above spoke, since their output can hold these lines too.
FALLBACKS = [
    Runner("doctest", ("***Test Failed***",), [("fail", r"\*\*\*Test Failed\*\*\* \d+ failures?")]),
    Runner(
        "TAP (bats)",
        ("1..",),
        [
            ("broken", r"not ok \d+ (?:bats-gather-tests|setup_\w+ failed)|Bail out!"),
            ("fail", r"not ok \d+\b(?!.*# *(?i:todo))"),
            ("pass", _TAP_PASS),
            ("vacuous", rf"1\.\.0\b|{_TAP_SKIP}"),
        ],
    ),
    Runner(
        "make",
        ("make",),
        [
            ("broken", r"g?make(?:\[\d+\])?: \*\*\* No (?:rule to make target|targets specified)"),
            (
                "vacuous",
                r"g?make: (?:Nothing to be done for )?[`'][\w-]*(?:test|check|lint|verify)",
            ),
        ],
    ),
    Runner(
        "npm",
        ("Missing script", "no test specified"),
        [
            ("broken", r"(?:npm (?:error|ERR!)| ?ERR_PNPM_NO_SCRIPT ?) Missing script"),
            ("vacuous", r"Error: no test specified"),
        ],
    ),
]
