"""Where the person left off. It lives in the git directory, and may be deleted."""

from pathlib import Path

import msgspec
from msgspec import Struct

from workbench.files import write_atomically
from workbench.git.repository import Repository
from workbench.text import digest


class Memory(Struct):
    view: str = "plan"
    cursors: dict[str, int] = {}
    reviewed: dict[str, str] = {}
    """The blob of each file that was marked as reviewed. A change unmarks it."""
    split: bool = False


def _path(repo: Repository, plan: str) -> Path:
    return repo.private / "screen" / digest(plan)[:16]


def recall(repo: Repository, plan: str) -> Memory:
    try:
        return msgspec.json.decode(_path(repo, plan).read_bytes(), type=Memory)
    except (FileNotFoundError, msgspec.DecodeError):
        return Memory()


def remember(repo: Repository, plan: str, memory: Memory) -> None:
    write_atomically(_path(repo, plan), msgspec.json.encode(memory))
