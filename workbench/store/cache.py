"""Full outputs and transcripts. Git ignores them, and they may be deleted at any time."""

from pathlib import Path
from typing import TypeVar

import msgspec

from workbench.git.repository import Repository
from workbench.text import digest

T = TypeVar("T")


def _path(repo: Repository, kind: str, key: str) -> Path:
    # Keys come from a ledger, which anyone may have written, so they never form a path.
    return repo.own_path("cache", kind, f"{digest(key)[:24]}.json")


def save(repo: Repository, kind: str, key: str, value: object) -> None:
    repo.prepare_home()
    path = _path(repo, kind, key)
    path.parent.mkdir(parents=True, exist_ok=True)
    # The .gitignore above is committed, so it is gone on a branch that has no .workbench/ yet.
    repo.own_path("cache", ".gitignore").write_text("*\n")
    path.write_bytes(msgspec.json.encode(value))


def load(repo: Repository, kind: str, key: str, shape: type[T]) -> T | None:
    try:
        return msgspec.json.decode(_path(repo, kind, key).read_bytes(), type=shape)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
