"""Read and annotate the plan."""

from bisect import bisect_right
from typing import TYPE_CHECKING

from rich.text import Text

from workbench.errors import Refused
from workbench.markdown import Block, Document, plain
from workbench.tui.content.base import ListSheet, Place
from workbench.tui.content.plan import PlanSheet
from workbench.tui.drawing import fit, ink
from workbench.tui.views.annotated import AnnotatedView

if TYPE_CHECKING:
    from workbench.plan.model import Criterion
    from workbench.tui.plan_screen import PlanScreen


def _draw_heading(heading: Block, width: int) -> Text:
    tone = "strong" if heading.level == 1 else "" if heading.level == 2 else "quiet"
    return fit(ink("  " * max(heading.level - 2, 0), (plain(heading.text), tone)), width)


class PlanView(AnnotatedView):
    hints = (
        "comment",
        "select",
        "suggest",
        "edit",
        "copy",
        "approve",
        "request_changes",
        "compare",
    )
    slim = True
    main: PlanSheet

    def __init__(self, screen: "PlanScreen", name: str, start: Document) -> None:
        super().__init__(screen, name)
        self._lay_out(PlanSheet(screen.path, start, screen.shell.syntax))
        self.main.go_to(self._resume_at or 0)
        self._resume_at = None

    def build(self) -> None:
        scene = self.scene
        states = {row.criterion.line: scene.state_of(name) for name, row in scene.rows.items()}
        problems = {
            each.line: (each.message, "bad" if each.level == "error" else "warn")
            for each in scene.problems
        }
        document, syntax = scene.work.plan.document, self.screen.shell.syntax
        sheet = PlanSheet(self.screen.path, document, syntax, scene.pins, states, problems)
        self._lay_out(sheet.following(self.main))

    def _lay_out(self, sheet: PlanSheet) -> None:
        self.main = sheet
        sheet.empty = "This plan is empty."
        self.side = ListSheet("Outline", sheet.headings, _draw_heading, empty="No headings.")
        self.side.cursor = max(bisect_right(sheet.sections, sheet.cursor) - 1, 0)

    def text_at(self, place: Place) -> str:
        return self.main.document.text

    def cursor_moved(self) -> None:
        assert self.side
        if self.focus == "side" and self.main.sections:
            self.screen.main.jump(self.main.sections[self.side.cursor])
        elif self.screen.side.size.area:
            self.screen.side.point_at(bisect_right(self.main.sections, self.main.cursor) - 1)

    def _criterion(self) -> "Criterion | None":
        line = self.main.cursor + 1
        return next((c for c in self.scene.work.criteria if c.line <= line <= c.end), None)

    def do_sidebar(self) -> None:
        self.toggle_sidebar()

    def do_open(self) -> None:
        self.screen.activate(self.screen.main)

    def do_run(self) -> None:
        from workbench.tui.review_dialog import choose_review

        choose_review(self.screen, packs=["plan"])

    def do_edit(self) -> None:
        from workbench.tui.annotating import edit_in_place

        criterion = self._criterion()
        if criterion is None and self.main.cursor in self.main.pins:
            super().do_edit()
            return
        first, last = (
            (criterion.line, criterion.end) if criterion else (self.place.first, self.place.last)
        )
        edit_in_place(self.screen, first, self.main.document.lines[first - 1 : last])

    def do_run_one(self) -> None:
        from workbench.tui.views.checks import AssessView

        if (criterion := self._criterion()) is None:
            raise Refused("Put the cursor on a criterion first.")
        view = self.screen.show("assess")
        assert isinstance(view, AssessView)
        view.run_only(criterion)

    def do_approve(self) -> None:
        self.screen.handover.approve()

    def do_request_changes(self) -> None:
        self.screen.handover.request_changes()

    def do_compare(self) -> None:
        from workbench.tui.comparison import compare_plan

        compare_plan(self.screen)
