"""The edits that a person can take back, the latest first."""

from typing import NamedTuple

from workbench.tui.access import Edit, LedgerEdit, WorkAccess
from workbench.tui.interfaces import Messages
from workbench.tui.tasks import Tasks


class _Entry(NamedTuple):
    message: str
    undo: Edit


class UndoStack:
    def __init__(self, tasks: Tasks, access: WorkAccess, messages: Messages, key: str) -> None:
        """`key` is the one that undoes."""
        self._tasks = tasks
        self._access = access
        self._messages = messages
        self._key = key
        self._entries: list[_Entry] = []

    def apply(self, edit: Edit, message: str, undo: Edit) -> None:
        self._access.apply(edit, self._with_hint(message), lambda: self.push(message, undo))

    def apply_to_ledger(self, edit: LedgerEdit, message: str, undo: Edit) -> None:
        hinted = self._with_hint(message)
        self._access.apply_to_ledger(edit, hinted, lambda: self.push(message, undo))

    def _with_hint(self, message: str) -> str:
        return f"{message}. {self._key} undoes it"

    def push(self, message: str, undo: Edit) -> None:
        """For something that has been done already."""
        self._entries.append(_Entry(message, undo))

    def undo(self) -> None:
        # The edit that is meant may still be pending.
        self._tasks.after_pending(self._undo_latest)

    def _undo_latest(self) -> None:
        if not self._entries:
            self._messages.show_message("There is nothing to undo.", "warn")
            return
        entry = self._entries.pop()
        self._access.apply(entry.undo, f"Undone: {entry.message}")
