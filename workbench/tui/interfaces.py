"""What screens and their helpers may ask of the app, without importing it."""

from collections.abc import Callable, Container
from contextlib import AbstractContextManager
from typing import Any, Protocol

from textual.screen import Screen

from workbench.git.repository import Repository
from workbench.tui.keys import Keymap
from workbench.tui.syntax import Syntax


class Messages(Protocol):
    def show_message(self, message: str, tone: str = "good") -> None: ...


class Dialogs(Protocol):
    def open_dialog(self, dialog: Screen[Any], then: Callable[[Any], object] | None = None) -> None:
        """`then` gets the answer. It is not called if the dialog is cancelled."""

    def ask(self, title: str, then: Callable[[str], object], text: str = "") -> None: ...


class Threads(Protocol):
    """An exception in either callback is shown to the person."""

    def in_thread(self, job: Callable[[], object]) -> None: ...

    def from_thread(self, callback: Callable[[], object]) -> None: ...


class Navigation(Protocol):
    def open_plan(self, repo: Repository, path: str) -> None: ...

    def open_plan_list(self, repo: Repository) -> None: ...

    def take_handovers(self, repo: Repository) -> None:
        """Let agents know that there is a screen to hand their plans to."""


class Application(Dialogs, Threads, Navigation, Protocol):
    keymap: Keymap
    syntax: Syntax

    def show_help(self, actions: Container[str]) -> None: ...

    def switch_theme(self) -> None: ...

    def copy_to_clipboard(self, text: str) -> None: ...

    def suspend(self) -> AbstractContextManager[None]: ...
