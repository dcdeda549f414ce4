"""A note while it is being typed. If its screen dies, the next reader puts it in the ledger."""

import atexit
import contextlib
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec

from workbench.files import write_atomically
from workbench.git.repository import Repository
from workbench.store.events import Noted
from workbench.store.ledger import Ledger
from workbench.store.locks import held, holders
from workbench.text import digest

_OWNER = os.urandom(6).hex()
"""Ends the name of each draft of this process, and names the lock that shows it is alive."""
_HELD_UNTIL_EXIT = contextlib.ExitStack()
atexit.register(_HELD_UNTIL_EXIT.close)


def keep_draft(repo: Repository, key: str, note: Noted) -> None:
    """`key` is that of the ledger in which the note belongs."""
    _hold_owner_lock(_locks_folder(repo))
    write_atomically(_own_draft(repo, key, note), msgspec.json.encode(note))


def drop_draft(repo: Repository, key: str, note: Noted) -> None:
    _own_draft(repo, key, note).unlink(missing_ok=True)


def recover_drafts(ledger: Ledger) -> int:
    """Record the drafts whose owners have died. Returns how many."""
    recovered = 0
    for path in _abandoned_drafts(ledger):
        # Another reader may be recovering the same draft.
        with contextlib.suppress(FileNotFoundError):
            note = msgspec.json.decode(path.read_bytes(), type=Noted)
            if _says_something(note):
                ledger.record(note)
                recovered += 1
            path.unlink()
    return recovered


def _abandoned_drafts(ledger: Ledger) -> Iterator[Path]:
    for key in [ledger.key, *ledger.state.former_paths]:
        for path in _drafts_folder(ledger.repo, key).glob("N-*"):
            owner = path.suffix.removeprefix(".")
            if owner not in holders(_locks_folder(ledger.repo)):
                yield path


def _says_something(note: Noted) -> bool:
    suggests_an_edit = note.suggestion is not None and note.suggestion != note.quote
    return bool(note.text.strip()) or suggests_an_edit


def _drafts_folder(repo: Repository, key: str) -> Path:
    return repo.private / "drafts" / digest(key)[:16]


def _own_draft(repo: Repository, key: str, note: Noted) -> Path:
    return _drafts_folder(repo, key) / f"{note.id}.{_OWNER}"


def _locks_folder(repo: Repository) -> Path:
    return repo.private / "typing"


@cache
def _hold_owner_lock(folder: Path) -> None:
    _HELD_UNTIL_EXIT.enter_context(held(folder / _OWNER, _OWNER))
