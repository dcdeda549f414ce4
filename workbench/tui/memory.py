"""Where the person left off. It lives in the git directory, and may be deleted."""

from pathlib import Path

import msgspec
from msgspec import Struct

from workbench.files import write_atomically
from workbench.git.repository import Repository
from workbench.text import digest
from workbench.tui.names import ViewName


class Memory(Struct):
    view: ViewName = ViewName.PLAN
    cursors: dict[ViewName, int] = {}
    reviewed: dict[str, str] = {}
    """The blob of each file that was marked as reviewed. A change unmarks it."""
    split: bool = False


def _path(repo: Repository, key: str) -> Path:
    return repo.private / "screen" / digest(key)[:16]


def recall(repo: Repository, key: str) -> Memory:
    try:
        return msgspec.json.decode(_path(repo, key).read_bytes(), type=Memory)
    except (FileNotFoundError, msgspec.DecodeError):
        return Memory()


def remember(repo: Repository, key: str, memory: Memory) -> None:
    if memory != recall(repo, key):
        write_atomically(_path(repo, key), msgspec.json.encode(memory))
