"""One check's runs in a scratch copy. Each is kept by its content, so that none is made twice."""

from collections.abc import Callable

import msgspec

from workbench.contract.check import CheckRun
from workbench.contract.copies import Copy
from workbench.plan.model import Criterion
from workbench.progress import CheckStarted, Emit
from workbench.runners.probes import LeaveOut
from workbench.runners.roll import Case, Status
from workbench.store import cache
from workbench.work.model import PlannedWork

EVERYTHING = LeaveOut()
_CAN_LEAVE_OUT = {"pytest", "vitest", "jest"}
_KEPT_OUTPUT = 4000


class CopyTrouble(Exception):
    """The copy cannot run today's work and tests, so a red there says nothing."""


class CrossedRuns:
    def __init__(
        self,
        work: PlannedWork,
        copy: Copy,
        criterion: Criterion,
        today: CheckRun,
        tree: str,
        emit: Emit,
        afresh: bool,
    ) -> None:
        """`today` is the run that just passed, on `tree`."""
        self.work = work
        self.copy = copy
        self.criterion = criterion
        self.today = today
        self.tree = tree
        self.seen_passing: set[str] = set()
        """The tests that have passed in the copy, which shows that it can run them."""
        self._emit = emit
        self._afresh = afresh
        self._made: dict[str, CheckRun] = {}

    @property
    def passing_today(self) -> dict[str, Case]:
        return self.today.roll.passing if self.today.roll else {}

    def run(self, tree: str, leave_out: LeaveOut, what: str) -> CheckRun:
        config = self.work.config
        content = [tree, self.criterion.check_hash, leave_out, config.setup, config.timeout]
        key = msgspec.json.encode(content).decode()
        run = self._made.get(key)
        if run is None and not self._afresh:
            run = cache.load(self.work.repo, "crossed", key, CheckRun)
        if run is None:
            self._emit(CheckStarted(self.criterion.id, what))
            run = self.copy.run(tree, self.criterion, leave_out)
            run.output = run.output[-_KEPT_OUTPUT:]
            self._made[key] = run
        if run.roll:
            self.seen_passing.update(run.roll.passing)
        return run

    def control(self, leave_out: LeaveOut) -> CheckRun:
        """Today's work and tests, in the same copy."""
        return self.run(self.tree, leave_out, "checking the scratch copy")

    def require_working_copy(self, leave_out: LeaveOut) -> None:
        if is_clean(self.control(leave_out), leave_out):
            return
        control = self.control(EVERYTHING)
        if not is_clean(control, EVERYTHING):
            raise CopyTrouble(self.copy.trouble(self.criterion, control))

    def remember(self) -> None:
        """Only once they are believed: a copy that did not work may work next time."""
        for key, run in self._made.items():
            cache.save(self.work.repo, "crossed", key, run)

    def leaving_out(self, is_idle: Callable[[Case], bool], edited: set[str]) -> LeaveOut:
        """Today's tests for which a run has no use. `edited` files may hold other tests there."""
        roll = self.today.roll
        if roll is None or not set(roll.runner.split(" and ")) <= _CAN_LEAVE_OUT:
            return EVERYTHING
        needed = {(case.place, *case.title) for case in roll.cases if not is_idle(case)}
        needed_files = edited | {place for place, *_ in needed}
        idle = {(case.place, *case.title) for case in roll.cases} - needed
        # Vitest skips by title in every file at once.
        titles = {test[1:] for test in needed} if "vitest" in roll.runner else set()
        return LeaveOut(
            tuple(sorted({place for place, *_ in idle} - needed_files)),
            tuple(sorted(t for t in idle if t[0] in needed_files and t[1:] not in titles)),
            all_but_tests=True,
        )


def is_clean(run: CheckRun, leave_out: LeaveOut) -> bool:
    """An Expect such as `12 passed` is for today's tests, and says nothing of another set."""
    if run.result.passed:
        return True
    if run.result.exit != 0 or (run.roll and (run.roll.failed or run.roll.having(Status.UNLOADED))):
        return False
    return leave_out.is_partial or (run.roll is not None and run.roll.passed > 0)
