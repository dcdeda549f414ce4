"""A note while it is being typed. If its screen dies, the next reader puts it in the ledger."""

import atexit
import contextlib
import os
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
_CLAIMS = contextlib.ExitStack()
atexit.register(_CLAIMS.close)


def _folder(repo: Repository, key: str) -> Path:
    return repo.private / "drafts" / digest(key)[:16]


@cache
def _claim_drafts(folder: Path) -> None:
    _CLAIMS.enter_context(held(folder / _OWNER, _OWNER))


def keep_draft(repo: Repository, key: str, note: Noted) -> None:
    _claim_drafts(repo.private / "typing")
    write_atomically(_folder(repo, key) / f"{note.id}.{_OWNER}", msgspec.json.encode(note))


def drop_draft(repo: Repository, key: str, note: Noted) -> None:
    (_folder(repo, key) / f"{note.id}.{_OWNER}").unlink(missing_ok=True)


def recover_drafts(ledger: Ledger) -> int:
    recovered = 0
    keys = [ledger.key, *ledger.state.former_paths]
    for path in (p for key in keys for p in _folder(ledger.repo, key).glob("N-*")):
        # Another reader may be recovering the same draft.
        with contextlib.suppress(FileNotFoundError):
            if path.suffix[1:] not in holders(ledger.repo.private / "typing"):
                note = msgspec.json.decode(path.read_bytes(), type=Noted)
                if note.text.strip() or note.suggestion not in (None, note.quote):
                    ledger.record(note)
                    recovered += 1
                path.unlink()
    return recovered
