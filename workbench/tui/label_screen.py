"""Label pairs: the task, two candidates side by side, and afterwards what the judge said."""

from functools import partial

from textual.app import ComposeResult
from textual.widget import Widget

from workbench.judge import charts
from workbench.judge.agreement import Figures, figures
from workbench.judge.labelling import LabelSession
from workbench.judge.records import Choice
from workbench.judge.reviewers import reviewer_standings
from workbench.marks import Line
from workbench.text import counted
from workbench.tui.bar import Bar
from workbench.tui.base_screen import PaneScreen
from workbench.tui.composer import SavingComposer
from workbench.tui.content import judging
from workbench.tui.content.base import ListContent, Paragraph, TextContent
from workbench.tui.dialogs import Reader
from workbench.tui.drawing import fit, styled
from workbench.tui.pane import Pane

_LIVE_JUDGES = 2
_TALL = 30


def _is_fully_labelled(found: Figures) -> bool:
    return found.pairs == found.labelled + found.ties


class LabelScreen(PaneScreen):
    hints = (
        "pick_a",
        "pick_b",
        "tie",
        "skip",
        "undo",
        "remark",
        "disagreements",
        "figures",
        "help",
    )

    def __init__(self, session: LabelSession) -> None:
        self._left = Pane()
        self._right = Pane()
        self._task_pane = Pane()
        self._last_pair = Pane()
        super().__init__(self._left, self._right, self._task_pane, self._last_pair)
        self._session = session
        self._top = Bar(id="rail")
        self._figures: dict[str, Figures] = {}
        self._is_counting = False
        self._needs_recount = False

    def compose(self) -> ComposeResult:
        yield self._top
        yield self._task_pane
        yield Widget(self._left, self._right, id="body")
        yield self._last_pair
        yield self.footer

    def on_mount(self) -> None:
        self._show_session()

    def on_resize(self) -> None:
        self._size_panes()
        self._draw_top()

    def _show_session(self) -> None:
        showing = self._session.current
        left, right = showing.texts if showing else ("", "")
        self._task_pane.show(TextContent("Task", self._task_lines()))
        self._left.show(TextContent("a", judging.paragraphs(left)))
        self._right.show(TextContent("b", judging.paragraphs(right)))
        self._last_pair.show(self._revealed())
        self._size_panes()
        self._draw_top()
        self._count()

    def _task_lines(self) -> list[Paragraph]:
        session = self._session
        if session.current is None:
            done = "No pair is left to label." if session.store.pairs else "There are no pairs yet."
            more = "`workbench judge run` and `workbench judge import` add some."
            return [(done, "strong"), (more, "quiet")]
        lines = judging.paragraphs(session.current.pair.task)
        note = session.label_of(session.current.pair).note
        if note:
            lines.insert(0, (f"Your note: {note}", "warn"))
        return lines

    def _revealed(self) -> TextContent:
        showing = self._session.revealed
        if showing is None:
            advice = "Its choice is shown once you have made yours."
            return TextContent("The judge", [(advice, "quiet")])
        mine = self._session.label_of(showing.pair).choice
        lines = []
        for decision in self._session.decisions_on(showing.pair):
            lines += judging.opinion(decision, showing, mine)
        title = f"The last pair: you chose {showing.flip(mine or 'tie')}"
        return TextContent(title, lines or [("No judge has seen it.", "quiet")])

    def _size_panes(self) -> None:
        width, height = self.app.size
        rows = self._task_pane.content.count_rows(width - 4, most_items=height)
        self._task_pane.styles.height = min(rows, height // 4) + 2
        self._last_pair.styles.height = 7 if height >= _TALL else 5

    def _draw_top(self) -> None:
        width, height = self.app.size
        left = f"  {self._session.left:,} left"
        lines = [styled(("Which is better?", "heading"), (left, "quiet"))]
        has_room_for_charts = height >= _TALL or len(self._figures) == 1
        for name, found in list(self._figures.items())[:_LIVE_JUDGES]:
            lines.append(styled(*charts.headline(name, found)))
            if has_room_for_charts:
                lines.append(styled(*charts.agreement_chart(found)))
        self._top.show([fit(line, width - 2) for line in lines])

    def _count(self) -> None:
        """Off the keys' thread, and one count at a time however fast the labels come."""
        if self._is_counting:
            self._needs_recount = True
            return
        self._is_counting = True
        self._needs_recount = False
        store = self._session.store
        labels = store.labels.copy()

        def count() -> None:
            found = {}
            try:
                for name, decisions in reversed(store.decisions.items()):
                    if self._session.judge in ("", name):
                        found[name] = figures(decisions, labels)
            finally:
                self.application.from_thread(partial(self._counted, found))

        self.application.in_thread(count)

    def _counted(self, found: dict[str, Figures]) -> None:
        # Those with pairs still to label come first: theirs are the figures that move.
        for name in sorted(found, key=lambda name: _is_fully_labelled(found[name])):
            self._figures[name] = found[name]
        self._is_counting = False
        if self.is_attached:
            self._draw_top()
            if self._needs_recount:
                self._count()

    def _scroll(self, rows: int) -> None:
        """The right candidate keeps up with the left one."""
        self.pane.scroll_rows(rows)
        if self.pane is self._left:
            self._right.scroll_rows(rows)

    def _choose(self, choice: Choice) -> None:
        self._session.choose(choice)
        self._show_session()

    def do_down(self) -> None:
        self._scroll(1)

    def do_up(self) -> None:
        self._scroll(-1)

    def do_half_down(self) -> None:
        self._scroll(self.pane.size.height // 2)

    def do_half_up(self) -> None:
        self._scroll(-(self.pane.size.height // 2))

    def do_pick_a(self) -> None:
        self._choose("a")

    def do_pick_b(self) -> None:
        self._choose("b")

    def do_tie(self) -> None:
        self._choose("tie")

    def do_skip(self) -> None:
        self._session.skip()
        self._show_session()

    def do_undo(self) -> None:
        self._session.undo()
        self._show_session()

    def do_remark(self) -> None:
        session = self._session
        if self.pane is self._last_pair or session.current is None:
            showing = session.revealed
            title = "Note on the last pair"
        else:
            showing = session.current
            title = "Note on this pair"
        if showing:
            note = session.label_of(showing.pair).note
            box = SavingComposer(title, note, partial(session.note, showing.pair))
            self.application.open_dialog(box, lambda _: self._show_session())

    def do_disagreements(self) -> None:
        rows = [judging.Disagreement(*row) for row in self._session.disagreements()]
        self.application.open_dialog(_Disagreements(rows))

    def do_figures(self) -> None:
        lines: list[Line] = []
        for name, found in self._figures.items():
            lines += [*charts.judge_report(name, found), []]
        lines += charts.reviewer_report(reviewer_standings(self._session.store.repo))
        rows = [styled(*line) for line in lines]
        content = TextContent("Figures", rows, empty="No judge has decided anything.")
        self.application.open_dialog(Reader(content, wide=True))

    def do_quit(self) -> None:
        # Textual keeps a blank screen at the bottom of the stack.
        is_over_another_screen = len(self.app.screen_stack) > 2
        if is_over_another_screen:
            self.dismiss(None)
        else:
            self.app.exit()


class _Disagreements(Reader):
    hints = ("open", "search", "quit")

    def __init__(self, rows: list[judging.Disagreement]) -> None:
        title = counted(len(rows), "disagreement")
        empty = "No judge differs from you."
        self._list = ListContent(title, rows, judging.draw_disagreement, empty=empty)
        super().__init__(self._list)

    def do_open(self) -> None:
        if self._list.current:
            self.application.open_dialog(Reader(judging.disagreement_in_full(self._list.current)))
