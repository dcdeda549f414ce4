"""What a run before the work showed: which checks are red, as they should be."""

from typing import Literal

from msgspec import Struct

from workbench.contract.kept_tests import tests_differ
from workbench.contract.recorded_runs import void_message
from workbench.contract.which_tests import halves_of
from workbench.domain.criteria import CheckResult
from workbench.git.diff_base import branch_base
from workbench.plan.inspections import only_inspects
from workbench.plan.model import Criterion
from workbench.store.events import Ran
from workbench.text import listed
from workbench.work.model import PlannedWork

FalsifyLabel = Literal["red", "weak red", "already green", "green", "not green"]


class Falsification(Struct):
    ran: Ran
    rows: list[tuple[Criterion, CheckResult]]
    started_at: str | None = None
    """Where this branch began, if a check is already green and the branch has changed code."""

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
            found.append(f"Already green: {names}. {self._advice_on_green}")
        if self.red_guard_criteria:
            names = listed(criterion.id for criterion in self.red_guard_criteria)
            found.append(f"Guards that are not green: {names}. Mend them, or make them changes.")
        return found

    @property
    def _advice_on_green(self) -> str:
        if self.started_at:
            return (
                f"If that is because the work has started, run `workbench falsify --at "
                f"{self.started_at}`. If not, sharpen the check, or make it a guard."
            )
        advice = "Such a check proves nothing about the work: sharpen it, or make it a guard."
        if self.ran.at:
            return advice
        return f"{advice} For work that is already committed, pass `--at REF`."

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
    """The latest falsify, if it ran today's criteria and, before a freeze, today's tests."""
    ran = work.state.checks.latest_falsify
    if ran is None or ran.contract != work.contract.hash_as_run:
        return None
    if not (work.state.frozen or ran.rewrote or has_todays_tests(work, ran)):
        return None
    return read_falsification(work, ran)


def has_todays_tests(work: PlannedWork, ran: Ran) -> bool:
    """What is frozen must be what was run. Where no check runs tests, they do not matter."""
    if all(only_inspects(criterion.command or "") for criterion in work.checked):
        return True
    return not tests_differ(work, ran.tested)


def read_falsification(work: PlannedWork, ran: Ran) -> Falsification:
    results = {result.id: result for result in ran.results}
    found = Falsification(ran, [(criterion, results[criterion.id]) for criterion in work.checked])
    if found.already_green and not ran.at:
        found.started_at = _start_of_work(work)
    return found


def _start_of_work(work: PlannedWork) -> str | None:
    base = branch_base(work.repo, work.config.target)
    is_test = halves_of(work).is_test
    changed = [path for path in work.change.since(base).paths if not path.endswith(".md")]
    if work.repo.head is None or all(map(is_test, changed)):
        return None
    return base[:12]
