"""The tests at a freeze or an acceptance, and what one check made of them."""

from functools import cached_property

from workbench.contract.crossing.runs import EVERYTHING, CrossedRuns
from workbench.contract.kept_tests import kept_tree
from workbench.contract.recorded_runs import rolls_of
from workbench.runners.roll import Case, Roll, Status
from workbench.store.baselines import Baseline
from workbench.suite.edits import Edits
from workbench.suite.halves import Halves
from workbench.work.model import PlannedWork


class Versions:
    """What all checks share, worked out once."""

    def __init__(self, work: PlannedWork, halves: Halves, today: str) -> None:
        self.work = work
        self.halves = halves
        self.today = today
        self._trees: dict[int, str] = {}
        self._edits: dict[str, Edits] = {}
        self._rolls: dict[str, dict[str, Roll]] = {}

    def tree_of(self, version: int) -> str:
        if version not in self._trees:
            self._trees[version] = kept_tree(self.work, self.work.state.baselines.versions[version])
        return self._trees[version]

    def edits_from(self, tree: str) -> Edits:
        if tree not in self._edits:
            old = self.halves.crossed(self.today, tree)
            self._edits[tree] = Edits(self.halves, old, self.today)
        return self._edits[tree]

    def rolls(self, run: str) -> dict[str, Roll]:
        if run not in self._rolls:
            self._rolls[run] = rolls_of(self.work.repo, run)
        return self._rolls[run]

    @cached_property
    def base_with_todays_tests(self) -> str:
        return self.halves.crossed(self.work.change.base_tree, self.today)


class Then:
    def __init__(self, versions: Versions, baseline: Baseline, excused: list[str]) -> None:
        self._versions = versions
        self._kept = versions.work.state.baselines.versions[baseline.version]
        self._excused = set(excused)
        self._tree = versions.tree_of(baseline.version)
        self.edits = versions.edits_from(self._tree)
        self.result = baseline.result
        self.roll: Roll | None = None
        """Names are kept only on the machine that ran them. The ledger has their number."""
        self._is_by_count = False
        if self.result and self.result.runner:
            by_count = Roll(self.result.runner, self.result.ran, 0)
            self.roll = versions.rolls(baseline.run).get(self.result.id, by_count)
            self._is_by_count = self.roll is by_count

    @property
    def passed(self) -> bool:
        return self.result is not None and self.result.passed

    @property
    def called(self) -> list[Case]:
        """The tests that ran then, and the files that were to."""
        cases = self.roll.cases if self.roll else []
        ran = [case for case in cases if case.status is not Status.SKIPPED]
        return [case for case in ran if case.name not in self._excused]

    @property
    def base_moved(self) -> bool:
        return self._kept.base != self._versions.work.change.base_tree

    @property
    def may_be_outdated(self) -> bool:
        """Another machine may skip other tests, and others' commits may have removed some."""
        return self._is_by_count or self.base_moved

    def roll_at_base(self, runs: CrossedRuns) -> Roll | None:
        work = self._versions.work
        tree = self._versions.halves.crossed(work.change.base_tree, self._tree)
        return runs.run(tree, EVERYTHING, "the frozen tests, on the base").roll

    def take_roll_again(self, runs: CrossedRuns) -> None:
        roll = self.roll_at_base(runs)
        if roll and roll.ran:
            self.roll = roll
