"""The application: themes, keys, which screen is in front, and where every error ends up."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Container, Iterable
from functools import partial
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

# Textual waits out a whole frame before it paints, and reads this as it is imported.
os.environ.setdefault("TEXTUAL_FPS", "240")

from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen

from workbench.git.repository import Repository, containing
from workbench.store.config import user_config
from workbench.text import printable
from workbench.tui.base_screen import PaneScreen, TypingScreen
from workbench.tui.keys import ACTIONS, Keymap
from workbench.tui.syntax import Syntax
from workbench.tui.theme import textual_theme


class WorkbenchApp(App[None], inherit_bindings=False):
    CSS_PATH = "styles.tcss"

    def __init__(self, first: Callable[[], Screen[Any]]) -> None:
        super().__init__()
        config = user_config()
        self.keymap = Keymap(config.keys)
        self.syntax = Syntax(self.in_thread, on_ready=lambda: self.from_thread(self.redraw))
        self.fatal_error: Exception | None = None
        self._first = first
        self._opening: Awaitable[None] | None = None
        self._presence: contextlib.ExitStack | None = None
        for dark in (True, False):
            self.register_theme(textual_theme(dark))
        self.theme = config.theme

    def on_mount(self) -> None:
        self.push_screen(self._first())

    def on_exit_app(self) -> None:
        self.stop_taking_handovers()

    def on_unmount(self) -> None:
        self.stop_taking_handovers()

    # Keys

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            await self._take_key(event)
        else:
            await super().on_event(event)

    async def _take_key(self, key: events.Key) -> None:
        """Keys are handled here, in order, so that text typed ahead of a dialog lands in it."""
        if self._opening:
            opening = self._opening
            self._opening = None
            await opening
        front = self.screen
        if isinstance(front, PaneScreen):
            front.press(key)
            return
        await super().on_event(key)
        # A box gets its keys through a queue. Those after the one that closes it are not its.
        if isinstance(front, TypingScreen):
            await front.settle(key.key)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, PaneScreen):
            for action in screen.offered_actions():
                key = self.keymap.key_for(action)
                run = partial(screen.perform, action)
                yield SystemCommand(ACTIONS[action].description, key, run)

    # Screens and dialogs

    def open_plan(self, repo: Repository, path: str) -> None:
        from workbench.tui.subject import plan_opening
        from workbench.tui.work_screen import WorkScreen

        self.switch_screen(WorkScreen(plan_opening(repo, path)))

    def open_plan_list(self, repo: Repository) -> None:
        from workbench.tui.plan_list import PlanList

        self.switch_screen(PlanList(repo))

    def take_handovers(self, repo: Repository) -> None:
        """The lock outlives each screen: an agent gives up if it finds none between two."""
        from workbench.authoring.handoff import screen_is_open

        if self._presence is None:
            self._presence = contextlib.ExitStack()
            self._presence.enter_context(screen_is_open(repo))

    def stop_taking_handovers(self) -> None:
        if self._presence:
            self._presence.close()

    def open_dialog(self, dialog: Screen[Any], then: Callable[[Any], object] | None = None) -> None:
        def closed(answer: object) -> None:
            if then and answer is not None:
                self._run_or_report(partial(then, answer))

        self._opening = self.push_screen(dialog, closed)

    def ask(self, title: str, then: Callable[[str], object], text: str = "") -> None:
        from workbench.tui.composer import Composer

        self.open_dialog(Composer(title, text), then)

    def show_help(self, actions: Container[str]) -> None:
        from workbench.tui.dialogs import Reader, help_content

        self.open_dialog(Reader(help_content(self.keymap, actions)))

    def switch_theme(self) -> None:
        self.theme = "light" if self.current_theme.dark else "dark"
        self.redraw()

    def redraw(self) -> None:
        for screen in self._pane_screens():
            for pane in screen.panes:
                pane.redraw()

    def _pane_screens(self) -> list[PaneScreen]:
        """The front one is last."""
        return [screen for screen in self.screen_stack if isinstance(screen, PaneScreen)]

    # Threads and errors

    def in_thread(self, job: Callable[[], object]) -> None:
        def run() -> None:
            try:
                job()
            except Exception as error:
                self.from_thread(partial(self._report, error))

        threading.Thread(target=run, daemon=True).start()

    def from_thread(self, callback: Callable[[], object]) -> None:
        """Unlike `call_from_thread` this does not wait, so it cannot hold up quitting."""
        if self.is_running:
            self.call_later(self._run_or_report, callback)

    def _run_or_report(self, callback: Callable[[], object]) -> None:
        try:
            callback()
        except Exception as error:
            self._report(error)

    def _report(self, error: Exception) -> None:
        screens = self._pane_screens()
        if not screens:
            raise error
        screens[-1].show_error(error)

    def _handle_exception(self, error: Exception) -> None:
        """Textual calls this for whatever nothing else caught, and then exits."""
        if self.fatal_error is None:
            self.fatal_error = error
            for screen in self.screen_stack:
                if isinstance(screen, TypingScreen):
                    screen.save()
        super()._handle_exception(error)
        # `run_app` says it in one line, in place of Textual's dump of frames and their locals.
        self._exit_renderables.clear()


if TYPE_CHECKING:
    from workbench.tui.interfaces import Application

    # Screens reach the app through a cast, so this is where mypy checks that it fits.
    _IMPLEMENTATION: type[Application] = WorkbenchApp


def run_app(first: Callable[[], Screen[Any]]) -> int:
    """Returns the exit code."""
    # Loading runs in threads beside the keys, and must give way to them quickly.
    sys.setswitchinterval(0.001)
    app = WorkbenchApp(first)
    for number in (signal.SIGHUP, signal.SIGTERM):
        _stop_taking_handovers_on(number, app)
    app.run()
    if app.fatal_error is None:
        return 0
    from workbench.failures import explain

    failure = explain(app.fatal_error)
    print(printable(failure.message), file=sys.stderr)
    return failure.exit_code


def _stop_taking_handovers_on(number: signal.Signals, app: WorkbenchApp) -> None:
    """Closing takes a moment, and a plan handed to a screen that is closing is never shown."""
    usual = signal.getsignal(number)
    if not callable(usual):
        return

    def handle(number: int, frame: FrameType | None) -> None:
        app.stop_taking_handovers()
        usual(number, frame)

    signal.signal(number, handle)


def open_workbench(plan: Path | None, demo: bool = False) -> int:
    """Open the screen on a plan, or on the list of plans."""
    if plan is None:
        from workbench.tui.plan_list import PlanList

        return run_app(partial(PlanList, Repository(Path.cwd())))
    from workbench.tui.subject import plan_opening
    from workbench.tui.work_screen import WorkScreen

    repo = containing(plan)
    return run_app(partial(WorkScreen, plan_opening(repo, repo.relative(plan)), demo))


def open_change(repo: Repository) -> int:
    """Open the screen on the current branch's change, with no plan."""
    from workbench.tui.subject import change_opening
    from workbench.tui.work_screen import WorkScreen

    return run_app(partial(WorkScreen, change_opening(repo)))
