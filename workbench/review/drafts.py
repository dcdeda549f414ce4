"""A note while it is being typed. If its screen dies, the next reader puts it in the ledger."""

import os
from pathlib import Path

import msgspec

from workbench.contract.workspace import Workspace
from workbench.store.events import Noted
from workbench.store.files import write_atomically
from workbench.store.repository import Repository
from workbench.text import digest


def _folder(repo: Repository, plan: str) -> Path:
    return repo.private / "drafts" / digest(plan)[:16]


def keep_draft(repo: Repository, plan: str, note: Noted) -> None:
    write_atomically(_folder(repo, plan) / f"{note.id}.{os.getpid()}", msgspec.json.encode(note))


def drop_draft(repo: Repository, plan: str, note: Noted) -> None:
    (_folder(repo, plan) / f"{note.id}.{os.getpid()}").unlink(missing_ok=True)


def recover_drafts(work: Workspace) -> int:
    recovered = 0
    for path in (p for plan in work.own_paths for p in _folder(work.repo, plan).glob("N-*")):
        if not _is_alive(int(path.suffix[1:])):
            note = msgspec.json.decode(path.read_bytes(), type=Noted)
            if note.text.strip() or note.suggestion not in (None, note.quote):
                work.record(note)
                recovered += 1
            path.unlink(missing_ok=True)
    return recovered


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, PermissionError):
        return False
    return True
