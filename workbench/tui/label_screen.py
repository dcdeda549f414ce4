"""Label pairs: the task, two candidates side by side, and afterwards what the judge said."""

import re
from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget

from workbench.judge import charts
from workbench.judge.agreement import Figures, figures
from workbench.judge.labelling import LabelSession, Showing
from workbench.judge.records import Choice, Decision, Label, Pair
from workbench.judge.reviewers import reviewer_standings
from workbench.marks import DIFF_TONES
from workbench.text import canonical, counted, percent, squeeze
from workbench.tui.bar import Bar
from workbench.tui.base_screen import PaneScreen
from workbench.tui.composer import SavingComposer
from workbench.tui.content.base import ListSheet, Paragraph, TextSheet
from workbench.tui.dialogs import Reader
from workbench.tui.drawing import fit, ink, labelled
from workbench.tui.pane import Pane

_IS_DIFF = re.compile(r"^--- .*\n\+\+\+ .*\n@@ ", re.M)
_LIVE_JUDGES = 2
_Disagreement = tuple[Pair, Label, Decision]


def _paragraphs(text: str) -> list[Paragraph]:
    lines = canonical(text).strip("\n").split("\n")
    if not _IS_DIFF.search(text):
        return list(lines)
    return [
        (line, "strong" if line[:4] in ("--- ", "+++ ") else DIFF_TONES.get(line[:1], ""))
        for line in lines
    ]


def _opinion(decision: Decision, showing: Showing, mine: Choice | None) -> list[Paragraph]:
    if (winner := decision.winner) is None:
        word = ("· was undecided", "quiet")
    elif winner == mine:
        word = (f"✓ agrees: {showing.flip(winner)}", "good")
    else:
        word = (f"{'·' if mine == 'tie' else '✗'} chose {showing.flip(winner)}", "bad")
    sure = f"  {percent(decision.confidence)} sure" * (decision.confidence is not None)
    reasons = decision.reasons
    if showing.swapped:
        reasons = re.sub(r"(?m)(?<=^With )[ab](?= first:)", lambda m: "ab"[m[0] == "a"], reasons)
    heading = ink((decision.judge, "strong"), "  ", word, (sure, "quiet"))
    return [
        heading,
        *sorted(filter(None, reasons.split("\n")), key=lambda line: line[:6] == "With b"),
    ]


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
        self.left, self.right, self.task_pane, self.last = Pane(), Pane(), Pane(), Pane()
        super().__init__(self.left, self.right, self.task_pane, self.last)
        self.session = session
        self.top = Bar(id="rail")
        self._figures: dict[str, Figures] = {}
        self._counting = self._recount = False

    def compose(self) -> ComposeResult:
        yield from (self.top, self.task_pane, Widget(self.left, self.right, id="body"))
        yield from (self.last, self.footer)

    def on_mount(self) -> None:
        self._advance()

    def on_resize(self) -> None:
        self._size_panes()
        self._draw_top()

    def _advance(self) -> None:
        session = self.session
        if showing := session.current:
            note = session.label_of(showing.pair).note
            task = [(f"Your note: {note}", "warn")] * bool(note)
            self.task_pane.show(TextSheet("Task", [*task, *_paragraphs(showing.pair.task)]))
        else:
            done = "No pair is left to label." if session.store.pairs else "There are no pairs yet."
            more = "`workbench judge run` and `workbench judge import` add some."
            self.task_pane.show(TextSheet("Task", [(done, "strong"), (more, "quiet")]))
        for pane, action, text in zip(
            (self.left, self.right),
            ("pick_a", "pick_b"),
            showing.texts if showing else ("", ""),
            strict=True,
        ):
            pane.show(TextSheet(action[-1], _paragraphs(text)))
        self.last.show(self._reveal())
        self._size_panes()
        self._draw_top()
        self._count()

    def _reveal(self) -> TextSheet:
        if (showing := self.session.revealed) is None:
            return TextSheet(
                "The judge", [("Its choice is shown once you have made yours.", "quiet")]
            )
        mine = self.session.label_of(showing.pair).choice
        decisions = self.session.decisions_on(showing.pair)
        lines = [line for each in decisions for line in _opinion(each, showing, mine)]
        title = f"The last pair: you chose {showing.flip(mine or 'tie')}"
        return TextSheet(title, lines or [("No judge has seen it.", "quiet")])

    def _size_panes(self) -> None:
        width, height = self.app.size
        sheet = self.task_pane.sheet
        rows = sum(len(sheet.draw(index, width - 4)) for index in range(min(len(sheet), height)))
        self.task_pane.styles.height = min(rows, height // 4) + 2
        self.last.styles.height = 5 if height < 30 else 7

    def _draw_top(self) -> None:
        width = self.app.size.width - 2
        lines = [ink(("Which is better?", "heading"), (f"  {self.session.left:,} left", "quiet"))]
        for name, found in list(self._figures.items())[:_LIVE_JUDGES]:
            lines.append(ink(*charts.headline(name, found)))
            lines += [ink(*charts.agreement_chart(found))] * (
                self.app.size.height >= 30 or len(self._figures) == 1
            )
        self.top.show([fit(line, width) for line in lines])

    def _count(self) -> None:
        """Off the keys' thread, and one count at a time however fast the labels come."""
        if self._counting:
            self._recount = True
            return
        self._counting, self._recount = True, False
        store, only = self.session.store, self.session.judge
        labels = store.labels.copy()

        def count() -> None:
            found = {
                name: figures(decisions, labels)
                for name, decisions in reversed(store.decisions.items())
                if only in ("", name)
            }
            self.shell.from_thread(lambda: self._counted(found))

        self.run_worker(count, thread=True)

    def _counted(self, found: dict[str, Figures]) -> None:
        # Those with pairs still to label come first: theirs are the figures that move.
        ranked = sorted(
            found.items(), key=lambda row: row[1].pairs == row[1].labelled + row[1].ties
        )
        self._figures, self._counting = self._figures | dict(ranked), False
        if self.is_attached:
            self._draw_top()
            if self._recount:
                self._count()

    def _step(self, step: Callable[[], None]) -> None:
        step()
        self._advance()

    def _scroll(self, rows: int) -> None:
        for pane in (self.left, self.right) if self.pane is self.left else (self.pane,):
            pane.scroll_rows(rows)

    def do_down(self) -> None:
        self._scroll(1)

    def do_up(self) -> None:
        self._scroll(-1)

    def do_half_down(self) -> None:
        self._scroll(self.pane.size.height // 2)

    def do_half_up(self) -> None:
        self._scroll(-(self.pane.size.height // 2))

    def do_pick_a(self) -> None:
        self._step(lambda: self.session.choose("a"))

    def do_pick_b(self) -> None:
        self._step(lambda: self.session.choose("b"))

    def do_tie(self) -> None:
        self._step(lambda: self.session.choose("tie"))

    def do_skip(self) -> None:
        self._step(self.session.skip)

    def do_undo(self) -> None:
        self._step(self.session.undo)

    def do_remark(self) -> None:
        session = self.session
        on_last = self.pane is self.last or session.current is None
        if showing := session.revealed if on_last else session.current:
            pair = showing.pair
            title = f"Note on {'the last' if on_last else 'this'} pair"
            box = SavingComposer(
                title, session.label_of(pair).note, lambda t: session.note(pair, t)
            )
            self.shell.open_dialog(box, lambda _: self._advance())

    def do_disagreements(self) -> None:
        self.shell.open_dialog(_Disagreements(self.session.disagreements()))

    def do_figures(self) -> None:
        lines = [x for each in self._figures.items() for x in (*charts.judge_report(*each), [])]
        lines += charts.reviewer_report(reviewer_standings(self.session.store.repo))
        sheet = TextSheet(
            "Figures", [ink(*line) for line in lines], "No judge has decided anything."
        )
        self.shell.open_dialog(Reader(sheet).add_class("wide"))

    def do_quit(self) -> None:
        if len(self.app.screen_stack) > 2:
            self.dismiss(None)
        else:
            self.app.exit()


def _draw_disagreement(row: _Disagreement, width: int) -> list[Text]:
    pair, label, decision = row
    said = f"  {label.by}: {label.choice}  {decision.judge}: {decision.winner}"
    rows = [fit(ink((pair.id, "strong"), (said, "warn"), (f"  {label.note}", "quiet")), width)]
    return rows + labelled("  ", (squeeze(pair.task[:400]), "quiet"), width)[:1]


class _Disagreements(Reader):
    hints = ("open", "search", "quit")

    def __init__(self, rows: list[_Disagreement]) -> None:
        title = counted(len(rows), "disagreement")
        self.rows = ListSheet(title, rows, _draw_disagreement, empty="No judge differs from you.")
        super().__init__(self.rows)

    def do_open(self) -> None:
        if self.rows.current:
            pair, label, decision = self.rows.current
            lines = _opinion(decision, Showing(pair), label.choice)
            for name in ("task", "a", "b"):
                title = f"── {name}{f' (chosen by {label.by})' * (name == label.choice)}"
                lines += ["", (title, "heading"), *_paragraphs(getattr(pair, name))]
            self.shell.open_dialog(Reader(TextSheet(pair.id, lines)))
