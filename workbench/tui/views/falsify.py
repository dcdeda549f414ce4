"""The checks before the work, when they must fail."""

from functools import partial

from workbench.contract import falsify
from workbench.contract.falsification import falsify_label
from workbench.domain.criteria import CheckResult
from workbench.marks import MARKS
from workbench.plan.model import Criterion
from workbench.text import listed
from workbench.tui.content.base import Paragraph
from workbench.tui.dialogs import confirm
from workbench.tui.drawing import marked
from workbench.tui.names import ViewName
from workbench.tui.subject import require_plan
from workbench.tui.views.assess import AssessView
from workbench.tui.views.checks import ChecksView
from workbench.work.model import Work

_MEANINGS = {
    "red": "It fails now, so passing later will mean something.",
    "weak red": "No test failed: it ran nothing, or could not start.",
    "green": "A guard: it passes now, and must go on passing.",
    "already green": "It passes without the work. Sharpen it, or make it a guard.",
    "not green": "A guard must pass now. Mend it, or make it a change.",
    "manual": "No command. A person signs it once the work is done.",
    "not run": "Not run yet.",
}


class FalsifyView(ChecksView):
    name = ViewName.FALSIFY
    hints = ("run", "edit", "run_one", "falsify_at", "other_pane")

    def _result(self, criterion: Criterion) -> CheckResult | None:
        """From the latest run, unless the check has been edited since."""
        ran = self.model.work.state.checks.latest_falsify
        if ran is None:
            return None
        for result in ran.results:
            if result.id == criterion.id and result.check_hash == criterion.check_hash:
                return result
        return None

    def run_of(self, criterion: Criterion) -> str | None:
        ran = self.model.work.state.checks.latest_falsify
        if ran and self._result(criterion):
            return ran.run
        return None

    def recorded_state(self, criterion: Criterion) -> str:
        result = self._result(criterion)
        if result:
            return falsify_label(criterion, result)
        return "not run" if criterion.command else "manual"

    def live_state(self, criterion: Criterion, result: CheckResult) -> str:
        return falsify_label(criterion, result)

    def remarks(self, criterion: Criterion) -> list[Paragraph]:
        state = self.recorded_state(criterion)
        return [[marked(state), (_MEANINGS[state], MARKS[state].tone)]]

    def do_run(self, at: str | None = None) -> None:
        step = partial(falsify.falsify, at=at)
        commands = partial(falsify.commands_to_approve, at=at)
        self.host.steps.run(self.name, step, commands, then=self._offer_guard_criteria)

    def do_falsify_at(self) -> None:
        self.host.application.ask("The commit from before the work started", self.do_run)

    def do_run_one(self) -> None:
        criterion = self.criterion
        self.host.show_view(AssessView).run_only(criterion)

    def _offer_guard_criteria(self) -> None:
        falsification = self.model.overview.falsification
        if falsification is None or self.model.work.state.frozen:
            return
        green = falsification.could_be_guards
        if not green:
            return

        def mark(work: Work) -> None:
            falsify.mark_as_guard_criteria(require_plan(work).ledger, green)

        message = f"{listed(criterion.id for criterion in green)} must now stay green"
        details = [(f"$ {criterion.command}", "code") for criterion in green]
        agreed = partial(self.host.access.apply, mark, message)
        confirm(self.host.application, "Already green. Treat as guards?", details, agreed)
