"""Findings and notes in one list, beside the lines that they cite; and the reviewers."""

import sys
from functools import partial

from rich.text import Text

from workbench.errors import Refused
from workbench.progress import ReviewerProgress
from workbench.tui.annotating import give_status
from workbench.tui.changes import Changes, changes_for
from workbench.tui.content import review as content
from workbench.tui.content.base import ListContent, Place, TextContent
from workbench.tui.content.diff import DiffContent
from workbench.tui.content.pins import Pin, PinnedContent
from workbench.tui.content.plan import PlanContent
from workbench.tui.dialogs import Reader
from workbench.tui.names import PaneName, ViewName
from workbench.tui.review_dialog import choose_review
from workbench.tui.views.annotated import AnnotatedView
from workbench.tui.views.base import ViewHost

# A file that has no lines to show still has its heading, and perhaps a gap.
_ROWS_OF_AN_EMPTY_FILE = 2


def _matches(pin: Pin, words: list[str]) -> bool:
    finding = pin.finding
    fields = [finding.severity, finding.status, finding.axis, finding.path]
    text = " ".join([*fields, *finding.wordings, *pin.remarks]).lower()
    return all(word in text for word in words)


class ReviewView(AnnotatedView):
    name = ViewName.REVIEW
    hints = ("run", "confirm", "resolve", "comment", "copy", "filter", "lesson", "other_pane")
    focus = PaneName.SIDE
    side: ListContent[Pin]
    lower: ListContent[ReviewerProgress]

    def __init__(self, host: ViewHost) -> None:
        super().__init__(host)
        self._filter = ""
        self._changes: Changes | None = None
        self._files: dict[str, PinnedContent] = {}
        """The cited files that have been loaded since the last build."""

    def build(self) -> None:
        self._list_pins()
        self._list_reviewers()
        self._files = {}
        self._show_cited(keep_cursor=self.focus is PaneName.MAIN)

    def _list_pins(self) -> None:
        model = self.model
        title = "Findings and notes"
        pins = model.pins
        if self._filter:
            title += f" with “{self._filter}”"
            pins = [pin for pin in pins if _matches(pin, self._filter.lower().split())]
            empty = "No match."
        elif model.round and model.round.completed:
            empty = "Nothing was found."
        else:
            empty = f"None yet. {self.key_for('run')} sends the reviewers."
        listed = ListContent(title, pins, self._draw, key=lambda pin: pin.finding.id, empty=empty)
        self.side = listed.following(self.side)

    def _draw(self, pin: Pin, width: int) -> list[Text]:
        return content.draw_pin_row(pin, width, self.host.is_wide)

    def _list_reviewers(self) -> None:
        running = self.host.steps.running.get(self.name)
        title = "Reviewers"
        rows = []
        if running:
            rows = list(running.reviewers.values())
        elif self.model.round:
            title = f"Reviewers of round {self.model.round.number}"
            rows = content.recorded_reviewers(self.model.round)
        listed = ListContent(title, rows, content.draw_reviewer, key=lambda row: row.reviewer)
        self.lower = listed.following(self.lower)

    # The main pane

    def _show_cited(self, keep_cursor: bool = False) -> None:
        pin = self.side.current
        if pin is None:
            self._show_what_was_tried()
            return
        file = self._cited_file(pin.finding.path)
        if file is None:
            rows = pin.draw(self.host.main.size.width - 2 or 60)
            self.main = TextContent(pin.finding.place, [*rows, "", (pin.finding.quote, "code")])
            return
        file.go_to_pin(pin.finding.id)
        if keep_cursor:
            file.following(self.main)
        self.main = file

    def _show_what_was_tried(self) -> None:
        self.main = content.what_was_tried(self.model.round, self.model.gaps)

    def _cited_file(self, path: str) -> PinnedContent | None:
        """None while it is being loaded, or if it has no lines."""
        plan = self.model.work.plan
        if plan and path == plan.path:
            return PlanContent(path, plan.document, self.host.application.syntax, self.model.pins)
        file = self._files.get(path)
        if file is None:
            loaded = partial(self._file_loaded, self._files, path)
            self.host.tasks.submit(partial(self._load_file, path), loaded)
            return None
        if len(file) > _ROWS_OF_AN_EMPTY_FILE:
            return file
        return None

    def _load_file(self, path: str) -> PinnedContent:
        change = self.model.work.change
        self._changes = changes_for(change.repo, change.base_tree, change.tree, self._changes)
        lines = self._changes.lines(path, more=sys.maxsize)
        return DiffContent(path, lines, self.host.application.syntax, self.model.pins)

    def _file_loaded(self, files: dict[str, PinnedContent], path: str, file: PinnedContent) -> None:
        """`files` is out of date if the view has been built again meanwhile."""
        files[path] = file
        if files is self._files and self.side.current and self.side.current.finding.path == path:
            self._show_cited()
            self.rearrange()

    def text_at(self, place: Place) -> str:
        plan = self.model.work.plan
        if plan and place.path == plan.path:
            return plan.source
        if self._changes:
            return self._changes.text_at(place)
        return ""

    @property
    def pin(self) -> Pin:
        if self.focus is PaneName.MAIN or self.side.current is None:
            return super().pin
        return self.side.current

    def cursor_moved(self) -> None:
        if self.focus is PaneName.LOWER:
            self._show_what_was_tried()
        elif self.focus is PaneName.SIDE:
            self._show_cited()
        self.host.main.show(self.main)

    def step_advanced(self) -> None:
        rows_before = len(self.lower)
        self._list_reviewers()
        if len(self.lower) == rows_before:
            self.host.lower.show(self.lower)
        else:
            self.rearrange()

    def select(self, finding_id: str) -> None:
        self._filter = ""
        self.focus = PaneName.SIDE
        self._list_pins()
        names = [pin.finding.id for pin in self.side.items]
        self.side.go_to(names.index(finding_id) if finding_id in names else 0)
        self.rebuild()

    # Actions

    def do_other_pane(self) -> None:
        self.host.activate_next()
        if self.focus is not PaneName.MAIN:
            self.cursor_moved()

    def do_run(self) -> None:
        choose_review(self.host)

    def do_confirm(self) -> None:
        give_status(self.host, self.pin, "confirmed")

    def do_lesson(self) -> None:
        if self.pin.note:
            raise Refused("That is your own note. A lesson is drafted from a confirmed finding.")
        from workbench.tui.lessons import offer_lesson

        offer_lesson(self.host.access, self.host.application, self.host, self.pin.finding.id)

    def do_filter(self) -> None:
        def apply(text: str) -> None:
            self._filter = text.strip()
            self.rebuild()

        question = "Filter by words: critical, open, note, a path…"
        self.host.application.ask(question, apply, self._filter)

    def do_open(self) -> None:
        if self.focus is not PaneName.LOWER:
            super().do_open()
        elif self.model.round and self.lower.current:
            seat = self.lower.current.reviewer
            self.host.tasks.submit(
                partial(content.load_transcript, self.model.work.repo, self.model.round, seat),
                lambda transcript: self.host.application.open_dialog(Reader(transcript)),
            )
