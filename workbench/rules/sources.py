"""The text to scan: given files and folders, or the lines that changed."""

import os
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from workbench.errors import BadInput
from workbench.git.repository import HOME, GitError, Repository, run_git, split_paths
from workbench.git.trees import LARGEST_TEXT
from workbench.rules.lessons import FOLDERS


class Source(NamedTuple):
    path: str
    """From the current folder."""
    text: str
    lines: Container[int] | None = None
    """The lines that matter, if not all do."""


def is_scanned(path: str) -> bool:
    """A lesson holds its own bad example, and a ledger quotes what was found."""
    return not any(f"/{folder}/" in f"/{path}" for folder in (HOME, *FOLDERS))


def whole_files(paths: Iterable[Path]) -> Iterator[Source]:
    for given in paths:
        if not given.exists():
            raise BadInput(f"{given}: no such file or folder. Check the path.")
        names = [str(given)]
        if given.is_dir():
            names = [name for name in _files_in(given) if is_scanned(name)]
        for name in names:
            text = _text_of(Path(name))
            if text is not None:
                yield Source(os.path.normpath(name), text)


def changed_lines(repo: Repository, base: str) -> Iterator[Source]:
    from workbench.git.diff import diff_views
    from workbench.git.file_changes import changes_between
    from workbench.git.trees import Tree
    from workbench.git.working_tree import hash_working_tree

    old = Tree(repo, base)
    new = Tree(repo, hash_working_tree(repo))
    changes = changes_between(repo, base, new.name)
    paths = [change.path for change in changes if is_scanned(change.path)]
    for diff in diff_views(repo, (old, old.shown), (new, new.shown), paths, 0):
        added = diff.added_lines()
        if added:
            yield Source(os.path.relpath(repo.root / diff.path), new.shown(diff.path) or "", added)


def _files_in(folder: Path) -> list[str]:
    """What git does not ignore; or everything, where git ignores or does not know the folder."""
    try:
        names = split_paths(run_git(folder, "ls-files", "-zco", "--exclude-standard"))
    except GitError:
        names = []
    if names:
        return [f"{folder}/{name}" for name in sorted(set(names))]
    walked: list[str] = []
    for place, _, names in os.walk(folder):
        walked += [f"{place}/{name}" for name in names]
    return sorted(path for path in walked if "/.git/" not in path and not path.endswith(".pyc"))


def _text_of(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file() or path.stat().st_size > LARGEST_TEXT:
        return None
    content = path.read_bytes()
    is_binary = b"\0" in content[:8000]
    if is_binary:
        return None
    return content.decode(errors="replace")
