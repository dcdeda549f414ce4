"""A view whose main pane shows a file's lines, on which notes can be put."""

from workbench.errors import Refused
from workbench.tui.content.base import Place
from workbench.tui.content.pins import Pin, PinnedSheet
from workbench.tui.views.base import View


class AnnotatedView(View):
    """The work is in `annotating`, which is not needed for the first frame."""

    def text_at(self, place: Place) -> str:
        """The text of the file as the main pane shows it."""
        raise NotImplementedError

    @property
    def pin(self) -> Pin:
        pins = (
            self.main.pins.get(self.main.cursor, []) if isinstance(self.main, PinnedSheet) else []
        )
        if not pins:
            raise Refused("There is no note or finding on this line.")
        return min(pins, key=lambda pin: not pin.counts)

    @property
    def place(self) -> Place:
        if (place := self.main.place()) is None:
            raise Refused("There is no line here.")
        return place

    def do_select(self) -> None:
        self.main.range_start = self.main.cursor if self.main.range_start is None else None
        self.screen.activate(self.screen.main)
        self.screen.main.redraw()

    def do_next_note(self, forwards: bool = True) -> None:
        self.screen.activate(self.screen.main)
        if not self.screen.main.jump_among(self.main.pinned, forwards):
            self.screen.tell("No more notes or findings that way.", "warn")

    def do_previous_note(self) -> None:
        self.do_next_note(forwards=False)

    def do_comment(self, suggest: bool = False) -> None:
        from workbench.tui.annotating import write_note

        place, self.main.range_start = self.place, None
        write_note(self.screen, place, self.text_at(place), suggest)

    def do_suggest(self) -> None:
        self.do_comment(suggest=True)

    def do_comment_on_plan(self) -> None:
        from workbench.tui.annotating import write_note

        write_note(self.screen, Place(self.screen.path, 0, 0), "")

    def do_edit(self) -> None:
        from workbench.tui.annotating import compose

        if (note := self.pin.note) is None:
            raise Refused("A reviewer's finding cannot be edited. Dismiss it, or add a note.")
        compose(self.screen, note, before=note)

    def do_resolve(self) -> None:
        from workbench.tui.annotating import resolve

        resolve(self.screen, self.pin)

    def do_editor(self) -> None:
        from workbench.tui.annotating import open_editor

        open_editor(self.screen, self.place)
