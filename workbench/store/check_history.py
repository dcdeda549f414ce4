"""What the runs in a ledger add up to."""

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
            and self.result.lacks_software == other.result.lacks_software
        )


class CheckHistory(Struct):
    latest: Ran | None = None
    latest_falsify: Ran | None = None
    artifacts: dict[str, str] = {}
    """The blob of each file that a check made."""
    _runs: dict[str, list[Run]] = {}
    _outcomes: dict[str, set[Outcome]] = {}

    def runs_of(self, criterion: str, check_hash: str) -> list[Run]:
        """Oldest first: the latest runs on the working tree that were not voided."""
        runs = self._runs.get(criterion, [])
        return [run for run in runs if run.result.check_hash == check_hash]

    def last_run_of(self, criterion: str) -> Run | None:
        runs = self._runs.get(criterion)
        return runs[-1] if runs else None

    def is_flaky(self, criterion: str, check_hash: str, tree: str) -> bool:
        """Whether the check both passed and failed on this code."""
        results = [run.result for run in self.runs_of(criterion, check_hash) if run.tree == tree]
        return {"pass", "fail"} <= {each.outcome for each in results if not each.lacks_software}

    def latest_on(self, tree: str) -> list[Run]:
        """Each criterion's last run on this code."""
        on_it = ([run for run in runs if run.tree == tree] for runs in self._runs.values())
        return [runs[-1] for runs in on_it if runs]

    def outcomes_of(self, check_hash: str) -> set[Outcome]:
        """Every outcome that the check ever had on the working tree."""
        return set(self._outcomes.get(check_hash, ()))

    def add(self, ran: Ran) -> None:
        if ran.step == "retest":
            return
        self.latest = ran
        self.artifacts |= ran.artifacts
        if ran.step == "falsify":
            self.latest_falsify = ran
        if ran.at is None and not ran.rewrote:
            for result in ran.results:
                self._outcomes.setdefault(result.check_hash, set()).add(result.outcome)
                self._remember(Run(ran.run, ran.step, ran.tree, result))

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
