"""What every screen of panes shares: keys, movement, search, help and the footer."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from rich.text import Text
from textual import events
from textual.screen import Screen

from workbench.errors import WorkbenchError
from workbench.tui.bar import Bar
from workbench.tui.drawing import Piece, ink
from workbench.tui.keys import DESCRIPTIONS
from workbench.tui.pane import Pane

if TYPE_CHECKING:
    from workbench.tui.app import WorkbenchApp


class PaneScreen(Screen[Any]):
    """An action named `x` is a method `do_x`, on the screen or on one of its `actors`."""

    hints: tuple[str, ...] = ()

    def __init__(self, *panes: Pane) -> None:
        super().__init__()
        self.panes = list(panes)
        self.pane = panes[0]
        self.footer = Bar(id="footer")
        self.message: Text | None = None

    @cached_property
    def shell(self) -> "WorkbenchApp":
        """Kept, because a thread may still ask for it once the screen has closed."""
        return cast("WorkbenchApp", self.app)

    @property
    def actors(self) -> Iterable[object]:
        return [self]

    def handler(self, action: str) -> Callable[[], object] | None:
        return next(
            filter(None, (getattr(each, f"do_{action}", None) for each in self.actors)), None
        )

    def press(self, key: events.Key) -> None:
        actions = self.shell.keymap.actions_for(key.key, key.character)
        offered = [action for action in actions if self.handler(action)]
        # Of two actions on one key, the one that the footer shows is the one meant.
        if action := next((each for each in offered if each in self.hints), None) or next(
            iter(offered), None
        ):
            self.perform(action)

    def perform(self, action: str) -> None:
        if self.message:
            self.message = None
            self.draw_footer()
        before = (self.pane.sheet, self.pane.sheet.cursor)
        try:
            if handler := self.handler(action):
                handler()
        except (WorkbenchError, OSError) as error:
            self.tell(str(error), "bad")
        if before[0] is self.pane.sheet and before[1] != self.pane.sheet.cursor:
            self.cursor_moved()

    def tell(self, message: str, tone: str = "good") -> None:
        """Shown in place of the hints, until the next key."""
        self.message = ink((message, tone))
        self.draw_footer()

    def guidance(self) -> list[Text]:
        """The footer's lines above the hints."""
        return []

    def draw_footer(self) -> None:
        self.footer.show([*self.guidance(), self.message or self._hints()])

    def _hints(self) -> Text:
        def line(actions: list[str]) -> Text:
            pieces: list[Piece] = []
            for action in actions:
                label = (f" {DESCRIPTIONS[action][1]}  ", "quiet")
                pieces += [(self.shell.keymap.key_for(action), "accent"), label]
            return ink(*pieces)

        shown = list(self.hints)
        while len(shown) > 2 and line(shown).cell_len > self.app.size.width:
            del shown[-2]
        return line(shown)

    def cursor_moved(self) -> None:
        """For screens on which one pane follows another."""

    def activate(self, pane: Pane) -> None:
        self.pane = pane
        for each in self.panes:
            each.activate(each is pane)

    def on_mount(self) -> None:
        self.activate(self.pane)
        self.draw_footer()

    def on_resize(self) -> None:
        self.draw_footer()

    def on_pane_pointed(self, message: Pane.Pointed) -> None:
        self.activate(message.pane)
        self.cursor_moved()
        if message.twice:
            self.perform("open")

    def do_down(self) -> None:
        self.pane.move(1)

    def do_up(self) -> None:
        self.pane.move(-1)

    def do_top(self) -> None:
        self.pane.jump(0)

    def do_bottom(self) -> None:
        self.pane.jump(len(self.pane.sheet))

    def do_half_down(self) -> None:
        self.pane.scroll_rows(max(self.pane.size.height // 2, 1))

    def do_half_up(self) -> None:
        self.pane.scroll_rows(-max(self.pane.size.height // 2, 1))

    def do_next_section(self) -> None:
        self.pane.jump_among(self.pane.sheet.sections, True)

    def do_previous_section(self) -> None:
        self.pane.jump_among(self.pane.sheet.sections, False)

    def do_other_pane(self) -> None:
        shown = [pane for pane in self.panes if pane.size.area or pane is self.pane]
        self.activate(shown[(shown.index(self.pane) + 1) % len(shown)])

    def do_search(self) -> None:
        def seek(text: str) -> None:
            self.pane.sought = text
            self.pane.redraw()
            self.perform("next_match")

        self.shell.ask("Search", seek)

    def do_next_match(self, forwards: bool = True) -> None:
        if self.pane.sought and not self.pane.find(forwards):
            self.tell(f"No match for '{self.pane.sought}'.", "warn")

    def do_previous_match(self) -> None:
        self.do_next_match(forwards=False)

    def do_theme(self) -> None:
        self.shell.switch_theme()

    def do_palette(self) -> None:
        self.app.action_command_palette()

    def do_help(self) -> None:
        from workbench.tui.dialogs import Reader, help_sheet

        self.shell.open_dialog(Reader(help_sheet(self)))

    def do_quit(self) -> None:
        self.app.exit()
