"""The entries of the user's index whose edits `git add` would overlook."""

import contextlib
import os
import re
from typing import NamedTuple

from workbench.files import write_atomically
from workbench.git.repository import Repository, run_git
from workbench.git.trees import SUBMODULE

# In `ls-files -sv`, a small letter marks assume-unchanged, and S or s marks skip-worktree.
_SPECIAL_ROW = re.compile(rb"\0([a-zS] \d+|. 160000) \w+ \d\t([^\0]+)")
_LARGE_INDEX_BYTES = 200_000


class SpecialEntries(NamedTuple):
    flagged: list[str]
    """Files marked assume-unchanged or skip-worktree, less those that a sparse checkout omits."""
    submodules: list[str]


def special_entries(repo: Repository) -> SpecialEntries:
    found = SpecialEntries([], [])
    for tag_and_mode, name in _SPECIAL_ROW.findall(_special_rows(repo)):
        path = os.fsdecode(name)
        if tag_and_mode.endswith(SUBMODULE.encode()):
            found.submodules.append(path)
        elif tag_and_mode.startswith(b"h") or os.path.lexists(repo.root / path):
            found.flagged.append(path)
    return found


def _special_rows(repo: Repository) -> bytes:
    """A large index is slow to list, so the few rows that matter are kept until it changes."""
    index = repo.git_dir / "index"
    cache = repo.git_dir / "workbench" / "special-entries"
    if not index.exists():
        return b""
    info = index.stat()
    stamp = b"%d %d %d\n" % (info.st_ino, info.st_size, info.st_ctime_ns)
    with contextlib.suppress(OSError):
        cached = cache.read_bytes()
        if cached.startswith(stamp):
            return cached.removeprefix(stamp)
    listing = b"\0" + run_git(repo.root, "ls-files", "-zsv")
    rows = b"".join(row[0] for row in _SPECIAL_ROW.finditer(listing))
    if info.st_size > _LARGE_INDEX_BYTES:
        with contextlib.suppress(OSError):
            write_atomically(cache, stamp + rows)
    return rows
