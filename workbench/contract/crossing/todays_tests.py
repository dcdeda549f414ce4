"""Today's tests on the work at the base: a check that passes there proves nothing."""

from msgspec import Struct

from workbench.contract.check import CheckRun
from workbench.contract.crossing.runs import EVERYTHING, CrossedRuns, is_clean
from workbench.contract.crossing.then import Then
from workbench.runners.probes import LeaveOut
from workbench.runners.roll import Case, Roll, Status, red_cases
from workbench.suite.syntax import language_of


class BaseResult(Struct):
    hollow: bool = False
    proven: list[Case] = []
    unproven: list[Case] = []


class TodaysTests:
    def __init__(self, runs: CrossedRuns, then: Then) -> None:
        self.runs = runs
        self.then = then
        self.edits = then.edits
        self.passing = list(runs.passing_today.values())
        self.was_red = {case.name for case in _red_in(then.roll, self.passing)}
        known = {case.name for case in then.roll.cases} if then.roll else set()
        self.new = {
            case.name
            for case in self.passing
            if case.name not in known and not self.edits.leaves_alone(case)
        }

    def unchanged(self) -> BaseResult:
        """The freeze has shown what these tests do at the base."""
        return BaseResult(proven=[case for case in self.passing if case.name in self.was_red])

    def cross(self, tree: str, must_be_red: bool) -> BaseResult:
        """`tree` is the base's work with today's tests."""
        proven = [c for c in self.passing if c.name in self.was_red and self._is_as_it_was(c)]
        is_settled = bool(proven) or not must_be_red
        if is_settled and all(map(self._is_idle, self.passing)):
            return BaseResult(proven=proven)
        leave_out = self.runs.leaving_out(self._is_idle, set())
        run = self._run(tree, leave_out)
        if not (is_settled or self._red(run)):
            leave_out = EVERYTHING
            run = self._run(tree, leave_out)
        red = self._red(run)
        if red and not self._is_believed(run, red, leave_out, needed=not is_settled):
            red = []
        elif not (is_settled or red or run.result.passed):
            self.runs.require_working_copy(leave_out)
        hollow = not (is_settled or red) and run.result.passed and self._tests_matter(run)
        green = run.roll.passing if run.roll else {}
        unproven = [case for case in self.passing if case.name in self.new and case.name in green]
        named = {case.name for case in proven + red}
        return BaseResult(hollow, [case for case in self.passing if case.name in named], unproven)

    def _is_as_it_was(self, case: Case) -> bool:
        return not self.edits.may_affect_any_test and self.edits.leaves_alone(case)

    def _is_idle(self, case: Case) -> bool:
        if case.name in self.was_red:
            return self._is_as_it_was(case)
        is_known = self.then.roll is not None and case.name in self.then.roll.passing
        is_guard = self.runs.criterion.kind == "guard"
        return self.edits.leaves_alone(case) and (is_known or is_guard)

    def _run(self, tree: str, leave_out: LeaveOut) -> CheckRun:
        return self.runs.run(tree, leave_out, "today's tests, on the base")

    def _red(self, run: CheckRun) -> list[Case]:
        """Of the tests that pass today. Where the base cannot even build, those that are owed."""
        owed = self.new | self.was_red
        red = _red_in(run.roll, self.passing)
        if red and language_of(red[0].place) is None:
            # A whole package that does not compile says nothing of its older tests.
            failed = {case.name for case in red_cases(run.roll)}
            red = [case for case in red if case.name in owed or case.name in failed]
        if red or not self.passing or run.result.passed:
            return red
        reached = {case.name for case in run.roll.cases} if run.roll else set()
        if (reached or run.result.outcome == "fail") and not red_cases(run.roll):
            return []
        return [case for case in self.passing if case.name in owed and case.name not in reached]

    def _is_believed(
        self, run: CheckRun, red: list[Case], leave_out: LeaveOut, needed: bool
    ) -> bool:
        """A named failure speaks for itself. A file that does not load may be the copy's fault."""
        failed = {case.name for case in run.roll.having(Status.FAILED)} if run.roll else set()
        if any(case.name in failed for case in red) and not self.runs.copy.lacks_files:
            return True
        if needed:
            self.runs.require_working_copy(leave_out)
            return True
        return is_clean(self.runs.control(leave_out), leave_out)

    def _tests_matter(self, run: CheckRun) -> bool:
        """Not if the frozen tests, which were red, now pass at the base as well.

        Others' commits can do that. So can something outside the tree, such as a live server; but
        for a test runner that is more likely a copy that runs today's code, which proves nothing.
        """
        if self.then.result is None or self.then.passed or (run.roll and not self.then.base_moved):
            return True
        tree = self.edits.halves.crossed(self.runs.work.change.base_tree, self.edits.old)
        return not self.runs.run(tree, EVERYTHING, "the frozen tests, on the base").result.passed


def _red_in(roll: Roll | None, cases: list[Case]) -> list[Case]:
    """Those of the cases that failed in this run, or whose file did not load."""
    red = {case.name for case in red_cases(roll)}
    return [case for case in cases if case.name in red or case.place in red]
