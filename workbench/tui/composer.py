"""The box in which a person types: an answer, or a note."""

import asyncio
import contextlib
from collections.abc import Callable

from msgspec.structs import replace
from textual import events
from textual.app import ComposeResult
from textual.widgets import TextArea

from workbench.domain.findings import SEVERITIES
from workbench.failures import explain
from workbench.store.events import Noted
from workbench.tui.bar import Bar
from workbench.tui.base_screen import TypingScreen
from workbench.tui.drawing import styled

_SECONDS_BETWEEN_DRAFTS = 0.25
_SECONDS_BETWEEN_SAVES = 0.75
_LONGEST_SETTLING = 5
_NEW_LINE_KEYS = ("ctrl+j", "shift+enter", "alt+enter")
_CLOSING_KEYS = ("enter", "escape", "ctrl+c")


class _Box(TextArea):
    """Leaves tab, and the keys that close it, to `on_command`."""

    def __init__(self, text: str, on_command: Callable[[str], None]) -> None:
        super().__init__(text, highlight_cursor_line=False)
        self.cursor_blink = False
        self._pass_on = on_command

    async def _on_key(self, event: events.Key) -> None:
        if event.key in _NEW_LINE_KEYS:
            self.insert("\n")
        elif event.key == "tab" or event.key in _CLOSING_KEYS:
            self._pass_on(event.key)
        else:
            return
        event.stop()
        event.prevent_default()


class Composer(TypingScreen):
    advice = "enter done · esc cancel"

    def __init__(self, title: str, text: str = "") -> None:
        super().__init__()
        self.box = _Box(text, self._run_command)
        self.box.border_title = styled(title)
        self.box.border_subtitle = styled(self.advice)
        self._error_bar = Bar(id="error")
        self._error_bar.display = False
        self._closing_key_handled = asyncio.Event()

    def compose(self) -> ComposeResult:
        yield self.box
        yield self._error_bar

    def on_mount(self) -> None:
        self.set_focus(self.box)
        self.box.move_cursor(self.box.document.end)

    def _run_command(self, key: str) -> None:
        """After an error the box stays open, with its text."""
        try:
            if key == "tab":
                self.cycle()
            elif key == "enter":
                self.finish()
            else:
                self.leave()
        except Exception as error:
            self.save()
            self._show_error(error)
        if key in _CLOSING_KEYS:
            self._closing_key_handled.set()

    async def settle(self, key: str) -> None:
        if key in _CLOSING_KEYS:
            self._closing_key_handled.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._closing_key_handled.wait(), _LONGEST_SETTLING)

    def try_saving(self, write: Callable[[], None]) -> bool:
        try:
            write()
        except OSError as error:
            self.box.border_subtitle = styled(f"Not saved: {error.strerror}")
            return False
        except Exception as error:
            self._show_error(error)
            return False
        return True

    def _show_error(self, error: Exception) -> None:
        self._error_bar.display = True
        self._error_bar.show([styled((explain(error).message, "bad"))])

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
        self.set_interval(_SECONDS_BETWEEN_SAVES, self.save)

    def _keep_text(self) -> None:
        self._keep(self.box.text.strip())

    def save(self) -> None:
        self.try_saving(self._keep_text)

    def finish(self) -> None:
        if self.try_saving(self._keep_text):
            self.close(self.box.text)

    leave = finish


class NoteComposer(Composer):
    """Leaving keeps the note too: only undo takes one back."""

    advice = "enter save · tab severity · ^j new line"

    def __init__(self, note: Noted, place: str, keep_draft: Callable[[Noted], None]) -> None:
        """`place` says what the note is on."""
        super().__init__("", note.text if note.suggestion is None else note.suggestion)
        self._note = note
        self._place = place
        self._last_draft = note
        self._keep_draft = keep_draft
        self._show_title()

    @property
    def note(self) -> Noted:
        if self._note.suggestion is None:
            return replace(self._note, text=self.box.text.strip())
        return replace(self._note, suggestion=self.box.text)

    def on_mount(self) -> None:
        self.set_interval(_SECONDS_BETWEEN_DRAFTS, self._save_while_open)

    def _save_while_open(self) -> None:
        if self.is_active:
            self.save()

    def save(self) -> None:
        self.try_saving(self._keep_if_changed)

    def _keep_if_changed(self) -> None:
        if self.note != self._last_draft:
            self._last_draft = self.note
            self._keep_draft(self._last_draft)

    def _show_title(self) -> None:
        kind = "Comment on" if self._note.suggestion is None else "Replacement for"
        self.box.border_title = styled(f"{kind} {self._place} · {self._note.severity}")

    def cycle(self) -> None:
        """To the next graver severity, and from the gravest back to the mildest."""
        graver = SEVERITIES[SEVERITIES.index(self._note.severity) - 1]
        self._note = replace(self._note, severity=graver)
        self._show_title()

    def finish(self) -> None:
        self.save()
        self.close(self.note)

    leave = finish
