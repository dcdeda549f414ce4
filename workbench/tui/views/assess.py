"""The checks after the work: what is claimed, against what really ran."""

from functools import partial

from workbench.contract import sign_off, verify
from workbench.contract.crossing_text import HOLLOW_ADVICE
from workbench.domain.criteria import CheckResult
from workbench.errors import Refused
from workbench.marks import MARKS
from workbench.plan.model import Criterion
from workbench.tui.content.base import Paragraph
from workbench.tui.content.crossings import objection_paragraphs, tally_paragraphs
from workbench.tui.content.markdown import inline
from workbench.tui.drawing import marked
from workbench.tui.names import PaneName, ViewName
from workbench.tui.subject import require_plan
from workbench.tui.views.accepting import ask_to_accept
from workbench.tui.views.checks import ChecksView
from workbench.work.model import PlannedWork
from workbench.work.selection import select

# The engine's reason for these would only repeat the line below it.
_MEANINGS = {
    "weakened": "the check passes, but its frozen tests do not",
    "hollow": "the check passes, but proves nothing",
}
_EXIT_CODE_ONLY = "No known test runner reported: only the exit code and any Expect were read."


class AssessView(ChecksView):
    name = ViewName.ASSESS

    def build(self) -> None:
        super().build()
        self._choose_hints()

    def cursor_moved(self) -> None:
        super().cursor_moved()
        self._choose_hints()

    def step_advanced(self) -> None:
        super().step_advanced()
        self._choose_hints()

    def _choose_hints(self) -> None:
        """Signing and accepting share a key. On a manual criterion it always signs."""
        has_check = self.side.current is not None and bool(self.side.current.command)
        decision = "accept" if has_check and self.model.pending.concerns_checks else "sign"
        hints = ("run", "write", "run_one", decision, "diff", "other_pane")
        if hints != self.hints:
            self.hints = hints
            self.rearrange()

    def run_of(self, criterion: Criterion) -> str | None:
        run = self.model.rows[criterion.id].run
        return run.name if run else None

    def recorded_state(self, criterion: Criterion) -> str:
        return self.model.rows[criterion.id].verdict

    def live_state(self, criterion: Criterion, result: CheckResult) -> str:
        return result.outcome

    def alarms(self, criterion: Criterion) -> list[Paragraph]:
        row = self.model.rows[criterion.id]
        if not (row.crossing and row.crossing.objects):
            return []
        heading = f"{row.verdict.capitalize()}: {_MEANINGS.get(row.verdict, row.why)}."
        lines = [(heading, "strong"), *objection_paragraphs({criterion.id: row.crossing})]
        if row.verdict == "hollow":
            lines.append(inline(HOLLOW_ADVICE, "quiet"))
        return [*lines, ""]

    def remarks(self, criterion: Criterion) -> list[Paragraph]:
        row = self.model.rows[criterion.id]
        lines: list[Paragraph] = []
        if criterion.claim:
            status = criterion.claim.status or "no status"
            lines.append([("Claim: ", "quiet"), f"{status}  ", inline(criterion.claim.evidence)])
        if not (row.crossing and row.crossing.objects):
            verdict = (f"{row.verdict}: {row.why}", MARKS[row.verdict].tone)
            lines.append([marked(row.verdict), verdict])
        if row.flaky:
            lines.append(("! Flaky: it both passed and failed on this code.", "warn"))
        if row.crossing and row.run:
            lines += tally_paragraphs({criterion.id: row.crossing})
            if not row.run.result.runner:
                lines.append((_EXIT_CODE_ONLY, "quiet"))
        return lines + self._accepted(criterion.id)

    def _accepted(self, name: str) -> list[Paragraph]:
        lines: list[Paragraph] = []
        for accepted in self.model.accepted_tests:
            if name in accepted.crossings:
                lines += ["", [("Accepted ", "warn"), f"by {accepted.by}: {accepted.reason}"]]
                lines += objection_paragraphs({name: accepted.crossings[name]})
        return lines

    def run_only(self, criterion: Criterion) -> None:
        if not criterion.command:
            raise Refused(f"{criterion.id} has no check to run.")
        self._verify(only=(criterion.id,))

    def _verify(self, only: tuple[str, ...] = (), write: bool = False) -> None:
        def commands(work: PlannedWork) -> list[str]:
            return verify.commands_to_approve(work, select(work, only))

        step = partial(verify.verify, only=only, write=write)
        self.host.steps.run(self.name, step, commands, then=None if only else self._select_fault)

    def _select_fault(self) -> None:
        """The cursor has followed the run to its last check, which may be the one that is fine."""
        if self.host.view is not self or self.focus is not PaneName.SIDE:
            return
        rows = [self.model.rows[criterion.id] for criterion in self.side.items]
        faults = [n for n, row in enumerate(rows) if row.criterion.command and not row.is_verified]
        if faults and self.side.cursor not in faults:
            self.host.side.point_at(faults[0])
            self.cursor_moved()

    def do_run(self) -> None:
        self._verify()

    def do_write(self) -> None:
        self._verify(write=True)

    def do_run_one(self) -> None:
        self.run_only(self.criterion)

    def do_accept(self) -> None:
        if not self.model.pending.concerns_checks:
            raise Refused("No test or check awaits acceptance.")
        ask_to_accept(self.host)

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
