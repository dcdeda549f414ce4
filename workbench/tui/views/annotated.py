"""A view whose main pane shows a file's lines, on which notes can be put."""

from workbench.errors import Refused
from workbench.tui.content.base import Place
from workbench.tui.content.pins import Pin, PinnedContent
from workbench.tui.subject import require_plan
from workbench.tui.views.base import View


class AnnotatedView(View):
    """The work is in `annotating` and `editing`, which the first frame does not need."""

    def text_at(self, place: Place) -> str:
        """The text of the file as the main pane shows it."""
        raise NotImplementedError

    @property
    def pin(self) -> Pin:
        """The one at the cursor; of several, the first that still counts."""
        if not isinstance(self.main, PinnedContent) or self.main.cursor not in self.main.pins:
            raise Refused("There is no note or finding on this line.")
        pins = self.main.pins[self.main.cursor]
        return next((pin for pin in pins if pin.finding.counts), pins[0])

    @property
    def place(self) -> Place:
        place = self.main.place()
        if place is None:
            raise Refused("There is no line here.")
        return place

    def do_open(self) -> None:
        self.host.activate(self.host.main)

    def do_select(self) -> None:
        if self.main.range_start is None:
            self.main.range_start = self.main.cursor
        else:
            self.main.range_start = None
        self.host.activate(self.host.main)
        self.host.main.redraw()

    def do_next_note(self, forwards: bool = True) -> None:
        self.host.activate(self.host.main)
        if not self.host.main.jump_among(self.main.pinned, forwards):
            self.host.show_message("No more notes or findings that way.", "warn")

    def do_previous_note(self) -> None:
        self.do_next_note(forwards=False)

    def do_comment(self, suggest: bool = False) -> None:
        from workbench.tui.annotating import write_note

        place = self.place
        self.main.range_start = None
        write_note(self.host, place, self.text_at(place), suggest)

    def do_suggest(self) -> None:
        self.do_comment(suggest=True)

    def do_comment_on_plan(self) -> None:
        from workbench.tui.annotating import write_note

        plan = require_plan(self.model.work).plan
        write_note(self.host, Place(plan.path, 0, 0), "")

    def do_edit(self) -> None:
        from workbench.tui.annotating import edit_note

        edit_note(self.host, self.pin)

    def do_resolve(self) -> None:
        from workbench.tui.annotating import resolve

        resolve(self.host, self.pin)

    def do_editor(self) -> None:
        from workbench.tui.editing import open_editor

        place = self.place
        open_editor(self.host.application, self.host.subject.repo.root / place.path, place.first)
