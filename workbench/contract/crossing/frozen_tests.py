"""The frozen tests on today's work, and the roll call: each must be seen to pass."""

import re
from itertools import groupby

from msgspec import Struct

from workbench.contract.check import CheckRun
from workbench.contract.crossing.runs import (
    EVERYTHING,
    CopyTrouble,
    CrossedRuns,
    is_clean,
    red_cases,
)
from workbench.contract.crossing.then import Then
from workbench.contract.kept_tests import paths_named
from workbench.domain.crossing import Weakening
from workbench.git.entries import entries_at, tree_with
from workbench.runners.probes import LeaveOut
from workbench.runners.roll import Case, Roll, Status, unanswered
from workbench.suite.conventions import is_runner_settings
from workbench.suite.excerpts import clipped, excerpts_for, excerpts_of
from workbench.suite.syntax import language_of
from workbench.text import counted

MOST_SHOWN = 20
_FAILURE_LINES = 12
_NOT_WRITTEN_YET = re.compile(
    r"not found|No such file|No rule to make|Missing script|No test files found|no \w+ target named"
    r"|can't open file|Could not find|Cannot find any files|0 matches|No tests matching"
)
_UNITTEST_NOT_WRITTEN_YET = re.compile(r"has no attribute '[Tt]est|No module named '[\w.]*test")


class FrozenResult(Struct):
    weakened: list[Weakening] = []
    removed: list[Case] = []


class FrozenTests:
    def __init__(self, runs: CrossedRuns, then: Then) -> None:
        self.runs = runs
        self.then = then
        self.edits = then.edits
        named = paths_named(runs.criterion.command or "")
        self.new_files = [
            path for path, file in self.edits.files.items() if file.old is None and path in named
        ]
        """Tests that were not written then, and that the check names: it needs them to run."""

    def hold(self) -> FrozenResult:
        if not self.edits.files:
            return FrozenResult(self._roll_call(self.runs.today.roll, EVERYTHING))
        leave_out = self._unaffected()
        run = self._run(leave_out)
        if leave_out != EVERYTHING and not self._is_conclusive(run, leave_out):
            leave_out = EVERYTHING
            run = self._run(leave_out)
        weakened = self._failures(run, leave_out) or self._roll_call(run.roll, leave_out)
        passing = run.roll.passing.values() if run.roll else []
        today = self.runs.today.roll
        gone = unanswered_today(list(passing), run.roll, today)
        return FrozenResult(weakened, gone)

    def _unaffected(self) -> LeaveOut:
        """What was red is always run: a new test could be what makes it pass today."""
        roll = self.then.roll
        if self.edits.may_affect_any_test or (self.then.result and not (roll and roll.cases)):
            return EVERYTHING
        was_red = {case.name or case.place for case in red_cases(roll)}

        def is_idle(case: Case) -> bool:
            if case.name in was_red or case.place in was_red:
                return False
            was_idle = not (roll and case.name in roll.passing)
            return self.edits.leaves_alone(case) and (case.status is Status.PASSED or was_idle)

        gone = {case.place for case in self.then.called if case.name not in self.runs.passing_today}
        return self.runs.leaving_out(is_idle, gone | set(self.edits.files))

    def _run(self, leave_out: LeaveOut) -> CheckRun:
        repo = self.runs.work.repo
        tree = tree_with(repo, self.edits.old, entries_at(repo, self.edits.new, self.new_files))
        return self.runs.run(tree, leave_out, "the frozen tests, on today's work")

    def _is_conclusive(self, run: CheckRun, leave_out: LeaveOut) -> bool:
        """A test may need one that was left out, so a doubt is settled by running them all."""
        red = self._red(run)
        if not red:
            return is_clean(run, leave_out) and not self._missing(run.roll, leave_out)
        return self._pass_in_the_copy(red) or is_clean(self.runs.control(leave_out), leave_out)

    def _pass_in_the_copy(self, cases: list[Case]) -> bool:
        return all(case.name in self.runs.seen_passing for case in cases)

    def _red(self, run: CheckRun) -> list[Case]:
        return [
            case
            for case in red_cases(run.roll)
            if case.place not in self.new_files
            and not (case.status is Status.UNLOADED and self._was_not_written(case))
        ]

    def _was_not_written(self, case: Case) -> bool:
        return not self.then.passed and bool(_UNITTEST_NOT_WRITTEN_YET.search(case.failure))

    def _failures(self, run: CheckRun, leave_out: LeaveOut) -> list[Weakening]:
        red = self._red(run)
        if red:
            return self._described(self._believable(red, leave_out), "fails", run)
        if is_clean(run, leave_out) or red_cases(run.roll) or not self._is_telling(run):
            return []
        self.runs.require_working_copy(leave_out)
        failure = clipped("\n".join(run.output.strip().split("\n")[-_FAILURE_LINES:]))
        files = [file for file in self.edits.files.values() if file.old is not None]
        files = files or list(self.edits.files.values())
        names = [file.path for file in files]
        return [Weakening(names, "fails", failure or run.result.line, excerpts_of(files))]

    def _is_telling(self, run: CheckRun) -> bool:
        """Whether a red in which no test was named can be put down to the frozen tests."""
        result = run.result
        if self.then.result is None or self.new_files or result.outcome == "vacuous":
            return False
        if not self.then.passed and result.outcome == "broken":
            return not _NOT_WRITTEN_YET.search(result.line)
        if run.roll and run.roll.passed and not run.roll.failed and result.outcome == "fail":
            # Old tests need not meet today's coverage or style. Other files may be bent.
            return any(
                file.old is not None and self._is_script_or_data(path)
                for path, file in self.edits.files.items()
            )
        return True

    def _is_script_or_data(self, path: str) -> bool:
        if path in self.runs.work.state.baselines.scripts:
            return True
        is_other = language_of(path) is None and not is_runner_settings(path)
        return is_other and self.edits.halves.is_test(path) and not path.endswith(".md")

    def _believable(self, red: list[Case], leave_out: LeaveOut) -> list[Case]:
        """Less the tests that were green, are untouched, and cannot pass in a copy at all."""
        if self._pass_in_the_copy(red):
            return red
        control = self.runs.control(leave_out)
        if is_clean(control, leave_out):
            return red
        cannot_pass = {case.name for case in red_cases(control.roll)}
        was_green = self.then.roll.passing if self.then.roll else {}
        for case in red:
            is_harmless = case.name in was_green and self.edits.leaves_alone(case)
            if not cannot_pass or (case.name in cannot_pass and not is_harmless):
                raise CopyTrouble(self.runs.copy.trouble(self.runs.criterion, control))
        return [case for case in red if case.name not in cannot_pass]

    def _roll_call(self, later: Roll | None, leave_out: LeaveOut) -> list[Weakening]:
        """`later` is a run of the same tests as were frozen, on today's work."""
        if self._answers(later, leave_out):
            return []
        if self.then.may_be_outdated:
            self.then.take_roll_again(self.runs)
            if self._answers(later, leave_out):
                return []
        if self.edits.files:
            self.runs.require_working_copy(leave_out)
        missing = self._missing(later, leave_out)
        if missing and later:
            return self._described(missing, "not run", None)
        earlier = self.then.roll
        assert earlier is not None
        said = f"{earlier.runner} ran {counted(earlier.ran, 'test')} at the freeze, and "
        said += f"{later.passed:,} of them now." if later else "no runner reports now."
        if not earlier.ran:
            said = f"{earlier.runner} reported at the freeze, and no test runs now."
        lacking = counted(max(earlier.ran - (later.passed if later else 0), 1), "test")
        names = [case.name for case in missing] or [f"{lacking} of {self.runs.criterion.id}"]
        return [Weakening(names, "not run", said, excerpts_of(self.edits.files.values()))]

    def _answers(self, later: Roll | None, leave_out: LeaveOut) -> bool:
        earlier = self.then.roll
        if earlier is None:
            return True
        today = self.runs.today.roll
        if earlier.cases and any(roll and roll.cases for roll in (later, today)):
            return not self._missing(later, leave_out)
        return any(roll and roll.passed >= max(earlier.ran, 1) for roll in (later, today))

    def _missing(self, later: Roll | None, leave_out: LeaveOut) -> list[Case]:
        earlier = self.then.roll
        if earlier is None:
            return []
        absent = [case for case in self.then.called if case.name not in self.runs.passing_today]
        return unanswered(absent, earlier, later or Roll("", 0, 0))

    def _described(self, cases: list[Case], how: str, run: CheckRun | None) -> list[Weakening]:
        """One for each test as it is written, whatever its parameters."""
        found: list[Weakening] = []
        ordered = sorted(cases, key=lambda case: (case.place, case.title))
        for _, same in groupby(ordered, key=lambda case: (case.place, case.title)):
            group = list(same)
            names = [name for case in group for name in self._names_of(case)]
            if len(found) > MOST_SHOWN:
                found[-1].tests += names
                continue
            weakening = Weakening(names, "fails" if how == "fails" else "not run")
            if len(found) < MOST_SHOWN:
                weakening.failure = clipped(_failure_of(group[0], run), _FAILURE_LINES)
                weakening.excerpts = excerpts_for(group[0], self.edits)
            found.append(weakening)
        return found

    def _names_of(self, case: Case) -> list[str]:
        """A file that does not load takes all its tests with it."""
        if case.status is not Status.UNLOADED:
            return [case.name]
        inside = [each.name for each in self.then.called if each.place == case.place]
        return inside or [case.name]


def _failure_of(case: Case, run: CheckRun | None) -> str:
    if run is None:
        return ""
    if case.status is Status.UNLOADED and not case.failure.strip():
        return "\n".join(run.output.strip().split("\n")[:_FAILURE_LINES])
    return case.failure


def unanswered_today(passing: list[Case], frozen: Roll | None, today: Roll | None) -> list[Case]:
    """The frozen tests that would pass, and are gone or skipped."""
    if not (frozen and today and today.cases):
        return []
    return [case for case in passing if case.name not in today.passing]
