"""The hash of "the current code", taken in a scratch index that git's own never sees."""

import contextlib
import os
import re
import shutil
import stat
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

from workbench.exports import HEAD_BYTES, files_we_print_to, is_export
from workbench.files import UNFINISHED, write_atomically
from workbench.git.file_changes import FileChange, parse_changes
from workbench.git.repository import HOME, GitError, Repository, join_paths, run_git, split_paths
from workbench.git.scratch_index import ScratchIndex
from workbench.git.trees import SUBMODULE

_SPECIAL_ENTRY = re.compile(rb"\0([a-zS] \d+|. 160000) \w+ \d\t([^\0]+)")
_LARGE_INDEX = 200_000


def hash_working_tree(
    repo: Repository,
    plans: Collection[str] = (),
    artifacts: Mapping[str, str] | None = None,
    base: str | None = None,
) -> str:
    """A git tree of every file that is not ignored, less those that are not code.

    `artifacts` maps the files that checks made to their blobs. Exports are looked for
    among the files that differ from `base`, so that committing one changes nothing.
    """
    with ScratchIndex(repo) as index:
        if (repo.git_dir / "index").exists():
            # Git compares the index's own time with its entries', so keep that time.
            shutil.copy2(repo.git_dir / "index", index.path)
        hidden, submodules = _special_entries(repo)
        for flag in ("--no-assume-unchanged", "--no-skip-worktree") if hidden else ():
            index.git("update-index", flag, "-z", "--stdin", stdin=join_paths(hidden))
        _add_everything(index)
        against = base or repo.head or repo.empty_tree
        changes = parse_changes(index.git("diff-index", "--cached", "-z", "--no-renames", against))
        submodules += [c.path for c in changes if c.after.startswith(SUBMODULE)]
        for path in dict.fromkeys(submodules):
            _include_uncommitted(index, path)
        code = index.write_without(_not_code(repo, changes, artifacts or {}))
    return tree_without(repo, code, plans)


def _add_everything(index: ScratchIndex) -> None:
    # Git refuses to be told the plain name of a folder that it ignores, even to exclude it.
    add = ("add", "-A", "--", ".", f":(exclude)[.]{HOME[1:]}/*", f":(exclude)*{UNFINISHED}")
    for _ in range(2):
        # It fails if a file vanishes as it looks, which an editor's temporary files do.
        with contextlib.suppress(GitError):
            index.git(*add)
            return
    index.git(*add)


def tree_without(repo: Repository, tree: str, plans: Collection[str]) -> str:
    """A commit's tree in the form that `hash_working_tree` gives."""
    return _pruned(repo, tree, [HOME, *plans])


def _pruned(repo: Repository, tree: str, paths: list[str]) -> str:
    """Only the folders on the way to `paths` are read, however large the tree is."""
    rows = []
    for row in repo.git("ls-tree", "-z", tree).split("\0")[:-1]:
        header, name = row.split("\t", 1)
        mode, kind, content = header.split()
        inner = [path[len(name) + 1 :] for path in paths if path.startswith(f"{name}/")]
        if (
            inner
            and kind == "tree"
            and (content := _pruned(repo, content, inner)) == repo.empty_tree
        ):
            continue
        if name not in paths:
            rows.append(f"{mode} {kind} {content}\t{name}")
    return repo.git("mktree", "-z", "--missing", stdin=join_paths(rows))


def _special_entries(repo: Repository) -> tuple[list[str], list[str]]:
    """The files whose flags make git overlook edits, and the submodules."""
    hidden, submodules = [], []
    for kind, name in _SPECIAL_ENTRY.findall(_special_listing(repo)):
        path = os.fsdecode(name)
        if kind.endswith(SUBMODULE.encode()):
            submodules.append(path)
        elif kind.startswith(b"h") or os.path.lexists(repo.root / path):
            hidden.append(path)
    return hidden, submodules


def _special_listing(repo: Repository) -> bytes:
    """A large index is slow to list, so the few rows that matter are kept until it changes."""
    index, kept = repo.git_dir / "index", repo.git_dir / "workbench" / "special-entries"
    if not index.exists():
        return b""
    info = index.stat()
    stamp = b"%d %d %d\n" % (info.st_ino, info.st_size, info.st_ctime_ns)
    with contextlib.suppress(OSError):
        if (rows := kept.read_bytes()).startswith(stamp):
            return rows.removeprefix(stamp)
    listing = b"\0" + run_git(repo.root, "ls-files", "-zsv")
    rows = b"".join(row[0] for row in _SPECIAL_ENTRY.finditer(listing))
    if info.st_size > _LARGE_INDEX:
        with contextlib.suppress(OSError):
            write_atomically(kept, stamp + rows)
    return rows


def _include_uncommitted(index: ScratchIndex, path: str) -> None:
    """Git records only a submodule's commit, so stand its edited tree in for that."""
    if not os.path.lexists(index.repo.root / path / ".git"):
        return
    inner = Repository(index.repo.root / path)
    tree = hash_working_tree(inner)
    if tree != tree_without(inner, "HEAD", ()):
        index.git("update-index", "--cacheinfo", f"160000,{tree},{path}")


def _not_code(
    repo: Repository, changes: list[FileChange], artifacts: Mapping[str, str]
) -> list[str]:
    added = [change for change in changes if change.status != "D"]
    untouched = {change.path for change in added if artifacts.get(change.path) == change.blob}
    if untouched:
        untouched -= set(split_paths(run_git(repo.root, "ls-files", "-z")))
    printed_to = files_we_print_to()
    return [
        change.path
        for change in added
        if change.path in untouched
        or (change.status == "A" and change.path.endswith(".pyc") and "__pycache__/" in change.path)
        or _is_our_output(repo.root / change.path, printed_to)
    ]


@cache
def is_stored_export(repo: Repository, mode_and_blob: str) -> bool:
    mode, _, blob = mode_and_blob.partition(" ")
    return mode.startswith("100") and is_export(run_git(repo.root, "cat-file", "blob", blob))


def _is_our_output(path: Path, printed_to: set[tuple[int, int]]) -> bool:
    try:
        if not stat.S_ISREG((info := path.lstat()).st_mode):
            return False
        with path.open("rb") as file:
            return (info.st_dev, info.st_ino) in printed_to or is_export(file.read(HEAD_BYTES))
    except FileNotFoundError:
        return False
