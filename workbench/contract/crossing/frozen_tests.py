"""The frozen tests on today's work: they must be green."""

import re
from collections.abc import Sequence

from msgspec import Struct

from workbench.contract.check import CheckRun
from workbench.contract.crossing.roll_call import all_answer, call_roll
from workbench.contract.crossing.runs import (
    CopyTrouble,
    CrossedRuns,
    is_clean,
)
from workbench.contract.crossing.then import Then
from workbench.contract.crossing.thresholds import lowered_thresholds
from workbench.contract.crossing.weakenings import unnamed_weakening, weakenings_of
from workbench.contract.which_tests import paths_named
from workbench.domain.crossing import Weakening
from workbench.git.entries import entries_at, tree_with
from workbench.runners.counts import count_tests
from workbench.runners.probes import LeaveOut
from workbench.runners.roll import Case, Status, red_cases
from workbench.suite.conventions import is_runner_settings
from workbench.suite.shared_files import is_settings
from workbench.suite.syntax import language_of

_NOT_WRITTEN_YET = re.compile(
    r"not found|No such file|No rule to make|Missing script|No test files found|no \w+ target named"
    r"|can't open file|Could not find|Cannot find any files|0 matches|No tests matching"
)
_UNITTEST_NOT_WRITTEN_YET = re.compile(r"has no attribute '[Tt]est|No module named '[\w.]*test")


class FrozenResult(Struct):
    weakened: list[Weakening]
    removed: list[Case] = []
    renamed: set[str] = set()
    """The old and the new names."""


class FrozenTests:
    def __init__(self, runs: CrossedRuns, then: Then) -> None:
        self.runs = runs
        self.then = then
        self.edits = then.edits
        self.named = paths_named(runs.criterion.command or "")
        self.new_files = [
            path
            for path, file in self.edits.files.items()
            if file.old is None and path in self.named
        ]
        """Tests that were not written then, and that the check names: it needs them to run."""
        self._all_tests = LeaveOut(all_but_tests=runs.today.roll is not None)

    def hold(self) -> FrozenResult:
        today = self.runs.today.roll
        if not self.edits.files:
            return FrozenResult(call_roll(self.runs, self.then, today))
        leave_out = self._unaffected()
        run = self._run(leave_out)
        if leave_out.is_partial and not self._is_conclusive(run, leave_out):
            leave_out = self._all_tests
            run = self._run(leave_out)
        run = self._by_todays_settings(run, leave_out) or run
        found = FrozenResult(
            self._weakened(run, leave_out) or lowered_thresholds(self.runs, self.edits)
        )
        if run.roll and today and today.cases:
            passing = run.roll.passing.values()
            gone = [case for case in passing if case.name not in today.passing]
            added = [case for case in today.passing.values() if case.name not in run.roll.passing]
            found.renamed = self.edits.renamed(gone, added)
            found.removed = [case for case in gone if case.name not in found.renamed]
        return found

    def _unaffected(self) -> LeaveOut:
        """What was red is always run: a new test could be what makes it pass today."""
        roll = self.then.roll
        lacks_names = self.then.result is not None and not (roll and roll.cases)
        if lacks_names or self.edits.may_affect_any_test:
            return self._all_tests
        was_red = {case.name for case in red_cases(roll)}
        gone = [case for case in self.then.called if case.name not in self.runs.passing_today]
        needed = was_red | {case.name for case in gone}

        def is_idle(case: Case) -> bool:
            return not {case.name, case.place} & needed and self.edits.leaves_alone(case)

        edited = {case.place for case in gone} | set(self.edits.files)
        leave_out = self.runs.leaving_out(is_idle, edited)
        return leave_out if leave_out.is_partial else self._all_tests

    def _run(self, leave_out: LeaveOut, todays_files: Sequence[str] = ()) -> CheckRun:
        repo = self.runs.work.repo
        tree = tree_with(
            repo, self.edits.old, entries_at(repo, self.edits.new, [*self.new_files, *todays_files])
        )
        return self.runs.run(tree, leave_out, "the frozen tests, on today's work")

    def _by_todays_settings(self, run: CheckRun, leave_out: LeaveOut) -> CheckRun | None:
        """Where the work has moved, the frozen settings cannot find it, and no test starts."""
        settings = [path for path in self.edits.files if is_settings(path)]
        has_started = run.roll is not None and (run.roll.passing or run.roll.having(Status.FAILED))
        if not settings or has_started or run.result.outcome != "broken":
            return None
        second = self._run(leave_out, settings)
        return second if second.roll and second.roll.passing else None

    def _is_conclusive(self, run: CheckRun, leave_out: LeaveOut) -> bool:
        """A test may need one that was left out, so a doubt is settled by running them all."""
        if not all_answer(self.runs, self.then, run.roll):
            return False
        red = self._red(run)
        if not red:
            return is_clean(run, leave_out)
        return self._pass_in_the_copy(red) or is_clean(self.runs.control(leave_out), leave_out)

    def _weakened(self, run: CheckRun, leave_out: LeaveOut) -> list[Weakening]:
        red = self._red(run)
        if not (is_clean(run, leave_out) or red_cases(run.roll)) and self._is_telling(run):
            self.runs.require_working_copy(leave_out)
            return [unnamed_weakening(run, self.edits.rewritten or list(self.edits.files.values()))]
        failures = weakenings_of(self._believable(red, leave_out), self.then, run)
        # A count cannot tell a test that failed from one that is missing.
        if failures and not (self.then.roll and self.then.roll.cases):
            return failures
        absences = call_roll(self.runs, self.then, run.roll)
        if absences and not failures:
            self.runs.require_working_copy(leave_out)
        return failures + absences

    def _red(self, run: CheckRun) -> list[Case]:
        red = [case for case in red_cases(run.roll) if case.place not in self.new_files]
        if run.roll and run.roll.runner == "unittest" and not self.then.passed:
            return [case for case in red if not _was_not_written(case)]
        return red

    def _pass_in_the_copy(self, cases: list[Case]) -> bool:
        return all(case.name in self.runs.seen_passing for case in cases)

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

    def _is_telling(self, run: CheckRun) -> bool:
        """Whether a red in which no test was named can be put down to the frozen tests."""
        result = run.result
        if self.then.result is None or result.outcome == "vacuous":
            return False
        if not self.then.passed:
            is_absent = result.outcome == "broken" and _NOT_WRITTEN_YET.search(result.line)
            if is_absent or not self.edits.rewritten:
                return False
        count = count_tests(run.output)
        if result.outcome == "broken" or (count and count.failed):
            return True
        if run.roll is None or not run.roll.passed:
            return True
        # The runner is content. Old tests need not meet today's coverage or style, but the check
        # may go on to a script or a golden file.
        return any(self._is_script_or_data(file.path) for file in self.edits.rewritten)

    def _is_script_or_data(self, path: str) -> bool:
        if not self.edits.halves.is_test(path) or is_runner_settings(path) or path.endswith(".md"):
            return False
        is_run_by_the_runner = any(case.place == path for case in self.runs.passing_today.values())
        return language_of(path) is None or (path in self.named and not is_run_by_the_runner)


def _was_not_written(case: Case) -> bool:
    return case.status is Status.UNLOADED and bool(_UNITTEST_NOT_WRITTEN_YET.search(case.failure))
