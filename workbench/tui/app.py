"""The application: themes, keys, and which screen is in front."""

import os
import sys
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

# Textual waits out a whole frame before it paints, and reads this as it is imported.
os.environ.setdefault("TEXTUAL_FPS", "240")

from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen

from workbench.git.repository import Repository, containing
from workbench.store.config import user_config
from workbench.tui.base_screen import PaneScreen
from workbench.tui.keys import DESCRIPTIONS, Keymap
from workbench.tui.syntax import Syntax
from workbench.tui.theme import textual_theme


class WorkbenchApp(App[None], inherit_bindings=False):
    CSS_PATH = "styles.tcss"

    def __init__(self, first: Callable[[], Screen[Any]]) -> None:
        super().__init__()
        config = user_config()
        self.keymap = Keymap(config.keys)
        self.syntax = Syntax(lambda: self.from_thread(self.redraw))
        self._first = first
        self._opening: Awaitable[None] | None = None
        for dark in (True, False):
            self.register_theme(textual_theme(dark))
        self.theme = config.theme

    def on_mount(self) -> None:
        self.push_screen(self._first())

    async def on_event(self, event: events.Event) -> None:
        """Keys are handled here, in order, so that text typed ahead of a dialog lands in it."""
        is_key = isinstance(event, events.Key) and not event.is_forwarded
        if is_key and self._opening:
            opening, self._opening = self._opening, None
            await opening
        if isinstance(event, events.Key) and is_key and isinstance(self.screen, PaneScreen):
            self.screen.press(event)
        else:
            front = self.screen if is_key else None
            await super().on_event(event)
            # A box gets its keys through a queue. Those after the one that closes it are not its.
            if isinstance(event, events.Key) and (settle := getattr(front, "settle", None)):
                await settle(event.key)

    def from_thread(self, callback: Callable[[], object]) -> None:
        """Unlike `call_from_thread` this does not wait, so it cannot hold up quitting."""
        if self.is_running:
            self.call_later(callback)

    def open_dialog(self, dialog: Screen[Any], then: Callable[[Any], object] | None = None) -> None:
        """`then` is not called if the dialog is cancelled."""

        def closed(answer: object) -> None:
            if then and answer is not None:
                then(answer)

        self._opening = self.push_screen(dialog, closed)

    def ask(self, title: str, then: Callable[[str], object], text: str = "") -> None:
        from workbench.tui.composer import Composer

        self.open_dialog(Composer(title, text), then)

    def switch_theme(self) -> None:
        self.theme = "light" if self.current_theme.dark else "dark"
        self.redraw()

    def redraw(self) -> None:
        for screen in self.screen_stack:
            for pane in screen.panes if isinstance(screen, PaneScreen) else ():
                pane.redraw()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for action, (_, _, description) in DESCRIPTIONS.items():
            if isinstance(screen, PaneScreen) and screen.handler(action):
                key = self.keymap.key_for(action)
                yield SystemCommand(description, key, partial(screen.perform, action))


def run_app(first: Callable[[], Screen[Any]]) -> int:
    # Loading runs in threads beside the keys, and must give way to them quickly.
    sys.setswitchinterval(0.001)
    app = WorkbenchApp(first)
    app.run()
    return 3 if app.return_code else 0


def open_workbench(plan: Path | None, demo: bool = False) -> int:
    if plan is None:
        from workbench.tui.plan_list import PlanList

        return run_app(partial(PlanList, Repository(Path.cwd())))
    from workbench.tui.plan_screen import PlanScreen, read_opening

    repo = containing(plan)
    return run_app(partial(PlanScreen, read_opening(repo, repo.relative(plan)), demo))
