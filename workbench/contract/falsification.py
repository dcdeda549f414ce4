"""What a run before the work showed: which checks are red, as they should be."""

from typing import Literal

from msgspec import Struct

from workbench.contract.recorded_runs import void_message
from workbench.domain.criteria import CheckResult
from workbench.plan.model import Criterion
from workbench.store.events import Ran
from workbench.text import listed
from workbench.work.model import PlannedWork

FalsifyLabel = Literal["red", "weak red", "already green", "green", "not green"]


class Falsification(Struct):
    ran: Ran
    rows: list[tuple[Criterion, CheckResult]]

    @property
    def labels(self) -> dict[str, FalsifyLabel]:
        return {criterion.id: falsify_label(criterion, result) for criterion, result in self.rows}

    @property
    def already_green(self) -> list[Criterion]:
        return self._labelled("already green")

    @property
    def red_guard_criteria(self) -> list[Criterion]:
        return self._labelled("not green")

    @property
    def weak(self) -> list[Criterion]:
        return self._labelled("weak red")

    @property
    def could_be_guards(self) -> list[Criterion]:
        """Already green, in a dialect that cannot say `guard` itself."""
        return [criterion for criterion in self.already_green if criterion.form == "foreign"]

    @property
    def objections(self) -> list[str]:
        found = []
        if self.ran.rewrote:
            found.append(void_message(self.ran))
        if self.already_green:
            names = listed(criterion.id for criterion in self.already_green)
            found.append(
                f"Already green: {names}. Such a check proves nothing about the work: "
                "sharpen it, or make it a guard."
            )
        if self.red_guard_criteria:
            names = listed(criterion.id for criterion in self.red_guard_criteria)
            found.append(f"Guards that are not green: {names}. Mend them, or make them changes.")
        return found

    @property
    def holds(self) -> bool:
        return not self.objections

    def _labelled(self, label: FalsifyLabel) -> list[Criterion]:
        return [each for each, result in self.rows if falsify_label(each, result) == label]


def falsify_label(criterion: Criterion, result: CheckResult) -> FalsifyLabel:
    """What an outcome means before the work is done."""
    if criterion.kind == "guard":
        return "green" if result.passed else "not green"
    if result.passed:
        return "already green"
    return "red" if result.outcome == "fail" else "weak red"


def current_falsification(work: PlannedWork) -> Falsification | None:
    """The latest falsify, if it ran the criteria as they stand."""
    ran = work.state.checks.latest_falsify
    if ran and ran.contract == work.contract.hash_as_run:
        return read_falsification(work, ran)
    return None


def read_falsification(work: PlannedWork, ran: Ran) -> Falsification:
    results = {result.id: result for result in ran.results}
    return Falsification(ran, [(criterion, results[criterion.id]) for criterion in work.checked])
