"""Read and annotate the plan."""

from bisect import bisect_right
from typing import TYPE_CHECKING

from rich.text import Text

from workbench.errors import Refused
from workbench.markdown import Block, Document, plain
from workbench.tui.content.base import ListContent, Place
from workbench.tui.content.plan import PlanContent
from workbench.tui.drawing import fit, styled
from workbench.tui.names import PaneName, ViewName
from workbench.tui.subject import require_plan
from workbench.tui.views.annotated import AnnotatedView

if TYPE_CHECKING:
    from workbench.plan.model import Criterion

_HEADING_TONES = {1: "strong", 2: ""}


def _draw_heading(heading: Block, width: int) -> Text:
    indent = "  " * max(heading.level - 2, 0)
    tone = _HEADING_TONES.get(heading.level, "quiet")
    return fit(styled(indent, (plain(heading.text), tone)), width)


class PlanView(AnnotatedView):
    name = ViewName.PLAN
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
    has_sidebar = True
    main: PlanContent
    side: ListContent[Block]

    def preview(self, start: Document) -> None:
        """Show the plan's first lines, with no model yet."""
        assert self.host.subject.plan
        self._show(PlanContent(self.host.subject.plan, start, self.host.application.syntax))
        self.main.go_to(self._resume_at or 0)
        self._resume_at = None

    def build(self) -> None:
        model = self.model
        plan = require_plan(model.work).plan
        states = {row.criterion.line: model.state_of(name) for name, row in model.rows.items()}
        problems = {}
        for problem in model.problems:
            tone = "bad" if problem.level == "error" else "warn"
            problems[problem.line] = (problem.message, tone)
        syntax = self.host.application.syntax
        content = PlanContent(plan.path, plan.document, syntax, model.pins, states, problems)
        self._show(content.following(self.main))

    def _show(self, content: PlanContent) -> None:
        self.main = content
        content.empty = "This plan is empty."
        self.side = ListContent("Outline", content.headings, _draw_heading, empty="No headings.")
        self.side.cursor = self._section_at_cursor()

    def _section_at_cursor(self) -> int:
        return max(bisect_right(self.main.sections, self.main.cursor) - 1, 0)

    def _criterion_at_cursor(self) -> "Criterion | None":
        line = self.main.cursor + 1
        for criterion in self.model.work.criteria:
            if criterion.line <= line <= criterion.end:
                return criterion
        return None

    def text_at(self, place: Place) -> str:
        return self.main.document.text

    def cursor_moved(self) -> None:
        if self.focus is PaneName.SIDE and self.main.sections:
            self.host.main.jump(self.main.sections[self.side.cursor])
        elif self.host.side.size.area:
            self.host.side.point_at(self._section_at_cursor())

    def do_sidebar(self) -> None:
        self.toggle_sidebar()

    def do_run(self) -> None:
        from workbench.tui.review_dialog import choose_review

        choose_review(self.host, packs=["plan"])

    def do_edit(self) -> None:
        """The criterion at the cursor; or else the note; or else the selected lines."""
        from workbench.tui.editing import edit_plan

        criterion = self._criterion_at_cursor()
        if criterion:
            first, last = criterion.line, criterion.end
        elif self.main.cursor in self.main.pins:
            super().do_edit()
            return
        else:
            first, last = self.place.first, self.place.last
        plan = require_plan(self.model.work).plan
        edit_plan(self.host.application, self.host.undo_stack, plan, first, last)

    def do_run_one(self) -> None:
        from workbench.tui.views.assess import AssessView

        criterion = self._criterion_at_cursor()
        if criterion is None:
            raise Refused("Put the cursor on a criterion first.")
        self.host.show_view(AssessView).run_only(criterion)

    def do_approve(self) -> None:
        self.host.handover.approve()

    def do_request_changes(self) -> None:
        self.host.handover.request_changes()

    def do_compare(self) -> None:
        from workbench.tui.comparison import Comparison, compare_plan

        application = self.host.application
        pins = self.model.pins
        self.host.access.query(
            lambda work: compare_plan(require_plan(work), pins, application.syntax),
            lambda diffs: application.open_dialog(Comparison(diffs)),
        )
