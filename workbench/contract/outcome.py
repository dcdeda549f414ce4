"""Decide what a run proved. An exit code of 0 is necessary, and never enough."""

from msgspec import Struct

from workbench.domain.criteria import Outcome
from workbench.plan.exit_statuses import answers_only_in_words, ends_in_question
from workbench.plan.expect import Expect
from workbench.runners.summaries import FALLBACKS, RUNNERS, Runner, find_line, plain_parts
from workbench.text import canonical, without_colour

_PRECEDENCE: tuple[Outcome, ...] = ("fail", "broken", "pass", "vacuous")
_SHELL_TROUBLE = (
    r"(?:command not found|not found|Permission denied|No such file or directory"
    r"|cannot execute.*|syntax error.*|unexpected EOF.*)$"
)
_OUR_SHELL_FAILED = rf"bash: (?:-c: )?(?:line \d+: )?.*{_SHELL_TROUBLE}"
_COULD_NOT_START = (
    rf"\S+: (?:line )?\d+: .*{_SHELL_TROUBLE}"
    r"|(?:[ef]?grep|rg|g?make(?:\[\d+\])?|env|timeout): .*No such file or directory"
    r"|\S*python[\d.]*: (?:No module named|can't open file|Error while finding module)"
)
_COULD_NOT_LOAD = (
    r"(?:ModuleNotFound|Import|Syntax|Indentation)Error: |Error.*: Cannot find module"
    r"|error: SyntaxError: "  # Deno
    r"|\S.* \(LoadError\)$|\S+\.rb:\d+: syntax error"  # Ruby
    r"|PHP Fatal error: +Uncaught ParseError: "
)
_CANNOT_RUN = (126, 127)
_KILLED = (137, 143)
_RUNNER_REASONS = {"vacuous": "no test ran", "broken": "could not load or start"}


class RunReading(Struct):
    outcome: Outcome
    line: str
    why: str = ""


def readable(output: str) -> str:
    return canonical(without_colour(output))


def last_line(output: str) -> str:
    return output.rstrip().rpartition("\n")[2]


def read_outcome(command: str, code: int, output: str, expect: Expect) -> RunReading:
    """`output` is `readable`; `code` is the exit status, with any hidden failure restored."""
    parts = plain_parts(output)
    report = _gravest([_runner_report(part) for part in parts])
    last = last_line(output) or f"exit {code}"
    if report and report.outcome in ("broken", "vacuous"):
        return report
    if report and report.outcome == "fail" and expect.exit == 0:
        return report
    trouble = _could_not_run(code, "\n".join(parts), tests_ran=report is not None)
    if trouble:
        return RunReading("broken", trouble, "could not start or load")
    if code in _CANNOT_RUN:
        return RunReading("broken", last, "could not start")
    if code < 0 or code in _KILLED:
        return RunReading("broken", last, "was killed")
    found_nothing = expect.silent and code == 1 and ends_in_question(command)
    if code != expect.exit and not found_nothing:
        wanted = f", expected {expect.exit}" if expect.exit else ""
        return RunReading("fail", last, f"exit {code}{wanted}")
    if not expect.reads_output and answers_only_in_words(command):
        return RunReading("vacuous", last, "exits 0 either way; put the good answer in Expect")
    return _match_output(expect, output, report.line if report else last)


def _runner_report(output: str) -> RunReading | None:
    if not output:
        return None
    report = _gravest([_read(runner, output) for runner in RUNNERS])
    return report or _gravest([_read(runner, output) for runner in FALLBACKS])


def _gravest(readings: list[RunReading | None]) -> RunReading | None:
    reports = [reading for reading in readings if reading]
    return min(reports, key=lambda report: _PRECEDENCE.index(report.outcome), default=None)


def _read(runner: Runner, output: str) -> RunReading | None:
    if not runner.may_have_written(output):
        return None
    for outcome, sign in runner.signs:
        line = find_line(sign, output)
        if line:
            return RunReading(outcome, line, _RUNNER_REASONS.get(outcome, ""))
    return None


def _could_not_run(code: int, output: str, *, tests_ran: bool) -> str | None:
    if ": " not in output:
        return None
    # Once tests have run, such a line is far more likely to be theirs than the check's.
    if tests_ran:
        return find_line(_OUR_SHELL_FAILED, output) if code == 0 else None
    line = find_line(f"{_OUR_SHELL_FAILED}|{_COULD_NOT_START}", output)
    if line or code == 0:
        return line
    return find_line(_COULD_NOT_LOAD, output)


def _match_output(expect: Expect, output: str, summary: str) -> RunReading:
    if expect.silent and output.strip():
        return RunReading("fail", output.strip().partition("\n")[0], "expected no output")
    if not (expect.text or expect.pattern):
        return RunReading("pass", summary)
    wanted = f"/{expect.pattern}/" if expect.pattern else f"'{expect.text}'"
    try:
        line = expect.find_in(output)
    except TimeoutError:
        return RunReading("broken", summary, f"{wanted} took too long to match; simplify it")
    if line is None:
        return RunReading("fail", summary, f"the output lacks {wanted}")
    return RunReading("pass", line if line.strip() else summary)
