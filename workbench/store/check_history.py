"""What the runs in a ledger add up to."""

from enum import Enum

from msgspec import Struct

from workbench.domain.criteria import CheckResult, Outcome
from workbench.store.events import Ran

REMEMBERED_TREES = 8
"""For each criterion. Code that goes back to an older state than that has to be verified again."""


class Run(Struct, array_like=True, gc=False):
    """One check's part in a run."""

    name: str
    step: str
    tree: str
    result: CheckResult

    def repeats(self, other: "Run") -> bool:
        return (
            self.tree == other.tree
            and self.step == other.step
            and self.result.check_hash == other.result.check_hash
            and self.result.outcome == other.result.outcome
        )


class Retest(Enum):
    """A check that was only weakly red has to be seen red at the base, once its test exists."""

    OWED = "owed"
    PASSED_AT_BASE = "passed at base"


class CheckHistory(Struct):
    latest: Ran | None = None
    latest_falsify: Ran | None = None
    artifacts: dict[str, str] = {}
    """The blob of each file that a check made."""
    _runs: dict[str, list[Run]] = {}
    _outcomes: dict[str, set[Outcome]] = {}
    _awaiting_tests: set[str] = set()
    _retests: dict[str, Retest] = {}

    def runs_of(self, criterion: str, check_hash: str) -> list[Run]:
        """Oldest first: the latest runs on the working tree that were not voided."""
        runs = self._runs.get(criterion, [])
        return [run for run in runs if run.result.check_hash == check_hash]

    def last_run_of(self, criterion: str) -> Run | None:
        runs = self._runs.get(criterion)
        return runs[-1] if runs else None

    def just_passed(self, criterion: str, check_hash: str, tree: str) -> bool:
        """Whether the criterion's very last run was a pass of this check on this code."""
        run = self.last_run_of(criterion)
        if run is None:
            return False
        return run.tree == tree and run.result.check_hash == check_hash and run.result.passed

    def outcomes_of(self, check_hash: str) -> set[Outcome]:
        """Every outcome that the check ever had on the working tree."""
        return set(self._outcomes.get(check_hash, ()))

    def retests(self, wanted: Retest | None = None) -> list[str]:
        """The criteria that have yet to be seen red at the base; or those in one state."""
        return [name for name, retest in self._retests.items() if wanted in (None, retest)]

    @property
    def may_retest(self) -> bool:
        return bool(self._awaiting_tests or self._retests)

    def await_tests(self, weakly_red: list[str]) -> None:
        self._awaiting_tests.update(weakly_red)

    def tests_arrived(self) -> None:
        self._retests |= dict.fromkeys(sorted(self._awaiting_tests), Retest.OWED)
        self._awaiting_tests = set()

    def waive_retests(self) -> None:
        self._retests = {}

    def add(self, ran: Ran) -> None:
        if ran.step == "retest":
            self._add_retest(ran)
            return
        self.latest = ran
        self.artifacts |= ran.artifacts
        if ran.step == "falsify":
            self.latest_falsify = ran
        if ran.at is None and not ran.rewrote:
            for result in ran.results:
                self._outcomes.setdefault(result.check_hash, set()).add(result.outcome)
                self._remember(Run(ran.run, ran.step, ran.tree, result))

    def _add_retest(self, ran: Ran) -> None:
        for result in ran.results:
            if result.passed:
                self._retests[result.id] = Retest.PASSED_AT_BASE
            else:
                self._retests.pop(result.id, None)

    def _remember(self, new: Run) -> None:
        """A tree's runs are forgotten together: a pass must never outlive the failure after it."""
        runs = self._runs.get(new.result.id, [])
        trees = {run.tree for run in runs}
        if new.tree in trees:
            runs = [run for run in runs if not run.repeats(new)]
        elif len(trees) >= REMEMBERED_TREES:
            oldest = runs[0].tree
            runs = [run for run in runs if run.tree != oldest]
        self._runs[new.result.id] = [*runs, new]
