"""The two kinds of screen: one made of panes, and one that a person types in."""

import asyncio
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from rich.text import Text
from textual import events
from textual.screen import ModalScreen, Screen

from workbench.tui.bar import Bar
from workbench.tui.drawing import Piece, styled
from workbench.tui.keys import ACTIONS
from workbench.tui.pane import Pane

if TYPE_CHECKING:
    from workbench.tui.interfaces import Application

Handler = Callable[[], object]


class TypingScreen(ModalScreen[Any]):
    """What the app needs of a text box. The box itself is slow to import."""

    async def settle(self, key: str) -> None:
        """Wait until a key that may close this has been acted on."""

    def save(self) -> None:
        """Keep what has been typed so far, if there is a place for it. Never raises."""


class PaneScreen(Screen[Any]):
    """Keys, movement, search, help and the footer.

    An action named `x` is a method `do_x`, on one of the screen's `action_targets`.
    """

    hints: tuple[str, ...] = ()

    def __init__(self, *panes: Pane) -> None:
        super().__init__()
        self.panes = list(panes)
        self.pane = panes[0]
        """The one that has the keys."""
        self.footer = Bar(id="footer")
        self._message: Text | None = None

    @cached_property
    def application(self) -> "Application":
        """Kept, because a thread may still ask for it once the screen has closed."""
        return cast("Application", self.app)

    def after_delay(self, seconds: float, callback: Handler) -> None:
        """Textual's `set_timer` never fires if the process is held up just as it is set."""
        asyncio.get_running_loop().call_later(seconds, self.call_later, callback)

    # Actions

    @property
    def action_targets(self) -> Iterable[object]:
        return [self]

    def handler(self, action: str) -> Handler | None:
        for target in self.action_targets:
            method: Handler | None = getattr(target, f"do_{action}", None)
            if method:
                return method
        return None

    def offered_actions(self) -> list[str]:
        return [action for action in ACTIONS if self.handler(action)]

    def actions_on(self, key: events.Key) -> list[str]:
        bound = self.application.keymap.actions_for(key.key, key.character)
        return [action for action in bound if self.handler(action)]

    def press(self, key: events.Key) -> None:
        offered = self.actions_on(key)
        # Of two actions on one key, the one that the footer shows is the one meant.
        meant = [action for action in offered if action in self.hints] or offered
        if meant:
            self.perform(meant[0])

    def perform(self, action: str) -> None:
        if self._message:
            self._message = None
            self.draw_footer()
        content = self.pane.content
        cursor = content.cursor
        try:
            handler = self.handler(action)
            if handler:
                handler()
            if content is self.pane.content and cursor != content.cursor:
                self.cursor_moved()
        except Exception as error:
            self.show_error(error)

    # The footer

    def show_message(self, message: str, tone: str = "good") -> None:
        """Shown in place of the hints, until the next key."""
        self._message = styled((message, tone))
        self.draw_footer()

    def show_error(self, error: Exception) -> None:
        from workbench.failures import explain

        self.show_message(explain(error).message, "bad")

    def guidance(self) -> list[Text]:
        """The footer's lines above the hints."""
        return []

    def draw_footer(self) -> None:
        self.footer.show([*self.guidance(), self._message or self._hints_that_fit()])

    def _hints_that_fit(self) -> Text:
        shown = list(self.hints)
        while len(shown) > 2 and self._hint_line(shown).cell_len > self.app.size.width:
            del shown[-2]
        return self._hint_line(shown)

    def _hint_line(self, actions: list[str]) -> Text:
        pieces: list[Piece] = []
        for action in actions:
            pieces.append((self.application.keymap.key_for(action), "accent"))
            pieces.append((f" {ACTIONS[action].hint}  ", "quiet"))
        return styled(*pieces)

    # Panes

    def cursor_moved(self) -> None:
        """For screens on which one pane follows another."""

    def activate(self, active: Pane) -> None:
        self.pane = active
        for pane in self.panes:
            pane.activate(pane is active)

    def activate_next(self) -> None:
        shown = [pane for pane in self.panes if pane.size.area or pane is self.pane]
        self.activate(shown[(shown.index(self.pane) + 1) % len(shown)])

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
        self.pane.jump(len(self.pane.content))

    def do_half_down(self) -> None:
        self.pane.scroll_rows(max(self.pane.size.height // 2, 1))

    def do_half_up(self) -> None:
        self.pane.scroll_rows(-max(self.pane.size.height // 2, 1))

    def do_next_section(self) -> None:
        self.pane.jump_among(self.pane.content.sections, forwards=True)

    def do_previous_section(self) -> None:
        self.pane.jump_among(self.pane.content.sections, forwards=False)

    def do_other_pane(self) -> None:
        self.activate_next()

    def do_search(self) -> None:
        def seek(text: str) -> None:
            self.pane.sought = text
            self.pane.redraw()
            self.perform("next_match")

        self.application.ask("Search", seek)

    def do_next_match(self, forwards: bool = True) -> None:
        if self.pane.sought and not self.pane.find(forwards):
            self.show_message(f"No match for '{self.pane.sought}'.", "warn")

    def do_previous_match(self) -> None:
        self.do_next_match(forwards=False)

    def do_theme(self) -> None:
        self.application.switch_theme()

    def do_palette(self) -> None:
        self.app.action_command_palette()

    def do_help(self) -> None:
        self.application.show_help(self.offered_actions())

    def do_quit(self) -> None:
        self.app.exit()
