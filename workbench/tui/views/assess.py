"""The checks after the work: what is claimed, against what really ran."""

from functools import partial

from workbench.contract import sign_off, verify
from workbench.domain.criteria import CheckResult
from workbench.errors import Refused
from workbench.marks import MARKS
from workbench.plan.model import Criterion
from workbench.tui.content.base import Paragraph
from workbench.tui.content.markdown import inline
from workbench.tui.drawing import marked
from workbench.tui.names import ViewName
from workbench.tui.subject import require_plan
from workbench.tui.views.checks import ChecksView
from workbench.work.model import PlannedWork
from workbench.work.selection import select


class AssessView(ChecksView):
    name = ViewName.ASSESS
    hints = ("run", "write", "run_one", "sign", "diff", "other_pane")

    def run_of(self, criterion: Criterion) -> str | None:
        run = self.model.rows[criterion.id].run
        return run.name if run else None

    def recorded_state(self, criterion: Criterion) -> str:
        return self.model.rows[criterion.id].verdict

    def live_state(self, criterion: Criterion, result: CheckResult) -> str:
        return result.outcome

    def remarks(self, criterion: Criterion) -> list[Paragraph]:
        row = self.model.rows[criterion.id]
        lines: list[Paragraph] = []
        if criterion.claim:
            status = criterion.claim.status or "no status"
            lines.append([("Claim: ", "quiet"), f"{status}  ", inline(criterion.claim.evidence)])
        lines.append([marked(row.verdict), (f"{row.verdict}: {row.why}", MARKS[row.verdict].tone)])
        if row.flaky:
            lines.append(("! Flaky: it both passed and failed on this code.", "warn"))
        return lines

    def run_only(self, criterion: Criterion) -> None:
        if not criterion.command:
            raise Refused(f"{criterion.id} has no check to run.")
        self._verify(only=(criterion.id,))

    def _verify(self, only: tuple[str, ...] = (), write: bool = False) -> None:
        def commands(work: PlannedWork) -> list[str]:
            return verify.commands_to_approve(work, select(work, only))

        self.host.steps.run(self.name, partial(verify.verify, only=only, write=write), commands)

    def do_run(self) -> None:
        self._verify()

    def do_write(self) -> None:
        self._verify(write=True)

    def do_run_one(self) -> None:
        self.run_only(self.criterion)

    def do_sign(self) -> None:
        name = self.criterion.id
        if self.criterion.command:
            raise Refused(f"{name} has a check, so only a run can verify it.")

        def sign(note: str) -> None:
            message = f"{name} signed"
            self.host.access.apply(
                lambda work: sign_off.sign(require_plan(work), name, note), message
            )

        self.host.application.ask(f"Sign {name}. What did you see?", sign)
