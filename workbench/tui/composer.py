"""The box in which a person types: an answer, or a note."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace
from textual import events
from textual.app import ComposeResult
from textual.screen import ModalScreen
from textual.widgets import TextArea

from workbench.domain.findings import SEVERITIES
from workbench.store.events import Noted
from workbench.tui.drawing import ink

_SAVE_EVERY_SECONDS = 0.25
_LONGEST_SETTLING = 5


class _Box(TextArea):
    def __init__(self, text: str, keys: dict[str, Callable[[], object]]) -> None:
        super().__init__(text, highlight_cursor_line=False)
        self.cursor_blink = False
        self._own_keys = keys
        self.obeyed = asyncio.Event()

    async def _on_key(self, event: events.Key) -> None:
        if event.key in ("ctrl+j", "shift+enter", "alt+enter"):
            self.insert("\n")
        elif event.key in self._own_keys:
            self._own_keys[event.key]()
            self.obeyed.set()
        else:
            return
        event.stop()
        event.prevent_default()


class Composer(ModalScreen[Any]):
    advice = "enter done · esc cancel"

    def __init__(self, title: str, text: str = "") -> None:
        super().__init__()
        leaving = dict.fromkeys(("escape", "ctrl+c"), self.leave)
        self.box = _Box(text, {"enter": self.finish, "tab": self.cycle, **leaving})
        self.box.border_title = ink(title)
        self.box.border_subtitle = ink(self.advice)

    def compose(self) -> ComposeResult:
        yield self.box

    def on_mount(self) -> None:
        self.set_focus(self.box)
        self.box.move_cursor(self.box.document.end)

    async def settle(self, key: str) -> None:
        """Wait until a key that may close this has been acted on."""
        if key in ("enter", "escape", "ctrl+c"):
            self.box.obeyed.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.box.obeyed.wait(), _LONGEST_SETTLING)

    def close(self, answer: object) -> None:
        if self.is_active:
            self.dismiss(answer)

    def finish(self) -> None:
        self.close(self.box.text)

    def leave(self) -> None:
        self.close(None)

    def cycle(self) -> None:
        """Tab has a use only in a note."""


class SavingComposer(Composer):
    """Saves as the person types, and however they leave."""

    advice = "enter done · ^j new line"

    def __init__(self, title: str, text: str, keep: Callable[[str], None]) -> None:
        super().__init__(title, text)
        self._keep = keep

    def on_mount(self) -> None:
        self.set_interval(_SAVE_EVERY_SECONDS * 3, self._save)

    def _save(self) -> bool:
        try:
            self._keep(self.box.text.strip())
        except OSError as error:
            self.box.border_subtitle = ink(f"Not saved: {error.strerror}")
            return False
        return True

    def finish(self) -> None:
        if self._save():
            self.close(self.box.text)

    leave = finish


class NoteComposer(Composer):
    """Leaving keeps the note too: only undo takes one back."""

    advice = "enter save · tab severity · ^j new line"

    def __init__(self, note: Noted, keep_draft: Callable[[Noted], None]) -> None:
        super().__init__("", note.text if note.suggestion is None else note.suggestion)
        self._note, self._kept, self._keep_draft = note, note, keep_draft
        self._entitle()

    @property
    def note(self) -> Noted:
        if self._note.suggestion is None:
            return replace(self._note, text=self.box.text.strip())
        return replace(self._note, suggestion=self.box.text)

    def on_mount(self) -> None:
        self.set_interval(_SAVE_EVERY_SECONDS, self._save)

    def _save(self) -> None:
        if self.is_active and self.note != self._kept:
            self._kept = self.note
            try:
                self._keep_draft(self._kept)
            except OSError as error:
                self.box.border_subtitle = ink(f"Not saved: {error.strerror}")

    def _entitle(self) -> None:
        note = self._note
        kind = "Comment on" if note.suggestion is None else "Replacement for"
        place = f"{note.path}:{note.line}" if note.line else "the whole plan"
        self.box.border_title = ink(f"{kind} {place} · {note.severity}")

    def cycle(self) -> None:
        self._note = replace(
            self._note, severity=SEVERITIES[SEVERITIES.index(self._note.severity) - 1]
        )
        self._entitle()

    def finish(self) -> None:
        self._save()
        self.close(self.note)

    leave = finish
