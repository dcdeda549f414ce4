"""The criteria, beside their commands' output: before the work, and after it."""

from functools import partial

from rich.text import Text

from workbench.contract import falsify, verify
from workbench.contract.run import outputs_of
from workbench.contract.sign_off import sign
from workbench.domain.criteria import CheckResult
from workbench.errors import Refused
from workbench.marks import MARKS
from workbench.plan.model import Criterion
from workbench.text import listed
from workbench.tui.annotating import edit_in_place, open_editor
from workbench.tui.content.base import ListSheet, Paragraph, Place, TextSheet
from workbench.tui.content.markdown import inline
from workbench.tui.dialogs import Confirm
from workbench.tui.drawing import fit, ink, labelled, marked
from workbench.tui.running import KEPT_CHARACTERS
from workbench.tui.views.base import View
from workbench.work.model import PlannedWork
from workbench.work.selection import select

_NO_CRITERIA = "No criteria yet. `workbench draft` adds a table to fill in."


class _ChecksView(View):
    focus = "side"
    side: ListSheet[Criterion]
    _outputs: tuple[str, dict[str, str]] = ("", {})
    _followed = ""

    def state_of(self, criterion: Criterion) -> str:
        raise NotImplementedError

    def live_state(self, criterion: Criterion, result: CheckResult) -> str:
        raise NotImplementedError

    def run_of(self, criterion: Criterion) -> str | None:
        raise NotImplementedError

    def remarks(self, criterion: Criterion) -> list[Paragraph]:
        raise NotImplementedError

    @property
    def criterion(self) -> Criterion:
        if self.side.current is None:
            raise Refused(_NO_CRITERIA)
        return self.side.current

    def build(self) -> None:
        criteria = self.scene.work.criteria
        self._id_width = min(max((len(each.id) for each in criteria), default=0), 14)
        sheet = ListSheet("Criteria", criteria, self._draw, lambda each: each.id, _NO_CRITERIA)
        self.side = sheet.following(self.side) if self.side else sheet
        self._describe()

    def _state(self, criterion: Criterion) -> str:
        running = self.desk.running.get(self.name)
        if running and criterion.id in running.outputs:
            result = running.results.get(criterion.id)
            return self.live_state(criterion, result) if result else "working"
        return self.state_of(criterion)

    def _draw(self, criterion: Criterion, width: int) -> Text | list[Text]:
        state = self._state(criterion)
        label = (f"{state:14}", MARKS[state][1])
        name = f"{criterion.id:{self._id_width}}  "
        heading, text = ink(marked(state), (name, "strong"), label), inline(criterion.text)
        if self.screen.is_wide:
            return [heading, *labelled("  ", text, width)[:3]]
        return fit(ink(heading, text), width)

    def _describe(self) -> None:
        if (criterion := self.side.current) is None:
            self.main = TextSheet("Output")
            return
        lines: list[Paragraph] = [inline(criterion.term.text, "strong")]
        if criterion.command:
            lines.append([("$ ", "quiet"), (criterion.command, "code")])
            lines += [[("→ ", "quiet"), criterion.expect]] if criterion.expect else []
        running = self.desk.running.get(self.name)
        live = running is not None and criterion.id in running.outputs
        output = (
            running.output_of(criterion.id) if running and live else self._stored_output(criterion)
        )
        lines += [] if live else self.remarks(criterion)
        title = " · ".join(filter(None, [criterion.id, criterion.kind, criterion.slice]))
        sheet = TextSheet(title, [*lines, "", *output.rstrip().split("\n")])
        if live:
            sheet.go_to(len(sheet), above=0)
        elif self.focus == "main" and self.main.title == title:
            sheet.go_to(self.main.top, above=0)
        self.main = sheet

    def _stored_output(self, criterion: Criterion) -> str:
        if (run := self.run_of(criterion)) is None:
            return ""
        if self._outputs[0] != run:
            self._outputs = (run, {})

            def loaded(outputs: dict[str, str]) -> None:
                if self._outputs[0] == run:
                    self._outputs = (run, outputs)
                    self.rebuild()

            self.desk.later(partial(outputs_of, self.scene.work.repo, run), loaded)
        output = self._outputs[1].get(criterion.id, "")
        return (
            "[earlier output left out]\n" * (len(output) > KEPT_CHARACTERS)
            + output[-KEPT_CHARACTERS:]
        )

    def cursor_moved(self) -> None:
        if self.focus == "side":
            self._describe()
            self.screen.main.show(self.main)

    def step_advanced(self) -> None:
        running = self.desk.running.get(self.name)
        check = running.check if running else ""
        names = [each.id for each in self.side.items]
        # Follow the running check, unless the person has gone to look at another.
        if check in names and self._followed in ("", names[self.side.cursor]):
            self.side.cursor = names.index(check)
        self._followed = check
        self._describe()
        self.screen.side.redraw()
        self.screen.main.show(self.main)

    def do_open(self) -> None:
        line = self.criterion.line
        self.screen.show("plan")
        self.screen.main.jump(line - 1)

    def do_edit(self) -> None:
        each = self.criterion
        edit_in_place(
            self.screen, each.line, self.scene.work.plan.document.lines[each.line - 1 : each.end]
        )

    def do_editor(self) -> None:
        open_editor(self.screen, Place(self.screen.path, self.criterion.line, self.criterion.end))

    def do_run_one(self) -> None:
        criterion, view = self.criterion, self.screen.show("assess")
        assert isinstance(view, AssessView)
        view.run_only(criterion)


class FalsifyView(_ChecksView):
    hints = ("run", "edit", "run_one", "falsify_at", "other_pane")

    def run_of(self, criterion: Criterion) -> str | None:
        ran = self.scene.work.state.checks.latest_falsify
        return ran.run if ran and self._result(criterion) else None

    def _result(self, criterion: Criterion) -> CheckResult | None:
        ran = self.scene.work.state.checks.latest_falsify
        results = ran.results if ran else []
        return next(
            (r for r in results if (r.id, r.check_hash) == (criterion.id, criterion.check_hash)),
            None,
        )

    def state_of(self, criterion: Criterion) -> str:
        if result := self._result(criterion):
            return falsify.falsify_label(criterion, result)
        return "not run" if criterion.command else "manual"

    def live_state(self, criterion: Criterion, result: CheckResult) -> str:
        return falsify.falsify_label(criterion, result)

    def remarks(self, criterion: Criterion) -> list[Paragraph]:
        state = self.state_of(criterion)
        meaning = {
            "red": "It fails now, so passing later will mean something.",
            "weak red": "No test failed: it ran nothing, or could not start.",
            "green": "A guard: it passes now, and must go on passing.",
            "already green": "It passes without the work. Sharpen it, or make it a guard.",
            "not green": "A guard must pass now. Mend it, or make it a change.",
            "manual": "No command. A person signs it once the work is done.",
            "not run": "Not run yet.",
        }[state]
        return [[marked(state), (meaning, MARKS[state][1])]]

    def do_run(self, at: str | None = None) -> None:
        step, commands = (
            partial(falsify.falsify, at=at),
            partial(falsify.commands_to_approve, at=at),
        )
        self.desk.run("falsify", step, commands, self._offer_guards)

    def do_falsify_at(self) -> None:
        self.screen.shell.ask("The commit from before the work started", self.do_run)

    def _offer_guards(self) -> None:
        found = self.scene.overview.falsification
        if not (
            green := found.could_be_guards if found and not self.scene.work.state.frozen else []
        ):
            return

        def answered(agreed: bool) -> None:
            if agreed:

                def deed(work: PlannedWork) -> None:
                    falsify.mark_as_guard_criteria(work.ledger, green)

                self.desk.do(deed, f"{listed(each.id for each in green)} must now stay green")

        details: list[Paragraph] = [(f"$ {each.command}", "code") for each in green]
        self.screen.shell.open_dialog(Confirm("Already green. Treat as guards?", details), answered)


class AssessView(_ChecksView):
    hints = ("run", "write", "run_one", "sign", "diff", "other_pane")

    def run_of(self, criterion: Criterion) -> str | None:
        run = self.scene.rows[criterion.id].run
        return run.name if run else None

    def state_of(self, criterion: Criterion) -> str:
        return self.scene.rows[criterion.id].verdict

    def live_state(self, criterion: Criterion, result: CheckResult) -> str:
        return result.outcome

    def remarks(self, criterion: Criterion) -> list[Paragraph]:
        row = self.scene.rows[criterion.id]
        lines: list[Paragraph] = []
        if claim := criterion.claim:
            lines.append(
                [("Claim: ", "quiet"), f"{claim.status or 'no status'}  ", inline(claim.evidence)]
            )
        lines.append([marked(row.verdict), (f"{row.verdict}: {row.why}", MARKS[row.verdict][1])])
        if row.flaky:
            lines.append(("! Flaky: it both passed and failed on this code.", "warn"))
        return lines

    def do_run(self, only: tuple[str, ...] = (), write: bool = False) -> None:
        def commands(work: PlannedWork) -> list[str]:
            return verify.commands_to_approve(work, select(work, only))

        self.desk.run("assess", partial(verify.verify, only=only, write=write), commands)

    def do_write(self) -> None:
        self.do_run(write=True)

    def run_only(self, criterion: Criterion) -> None:
        if not criterion.command:
            raise Refused(f"{criterion.id} has no check to run.")
        self.do_run((criterion.id,))

    def do_sign(self) -> None:
        name = self.criterion.id
        if self.criterion.command:
            raise Refused(f"{name} has a check, so only a run can verify it.")

        def signed(note: str) -> None:
            self.desk.do(lambda work: sign(work, name, note), f"{name} signed")

        self.screen.shell.ask(f"Sign {name}. What did you see?", signed)
