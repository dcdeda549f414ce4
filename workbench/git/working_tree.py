"""The hash of "the current code", taken in a scratch index that git's own never sees."""

import contextlib
import os
import shutil
import stat
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

from workbench.exports import HEAD_BYTES, files_we_print_to, is_export
from workbench.files import UNFINISHED
from workbench.git.file_changes import FileChange, parse_changes
from workbench.git.index_flags import special_entries
from workbench.git.repository import HOME, GitError, Repository, join_paths, run_git
from workbench.git.scratch_index import ScratchIndex
from workbench.git.trees import SUBMODULE

# Git refuses to be told the plain name of a folder that it ignores, even to exclude it.
_HOME_AS_GLOB = HOME.replace(".", "[.]")
_ADD_ALL = ("add", "-A", "--", ".", f":(exclude){_HOME_AS_GLOB}/*", f":(exclude)*{UNFINISHED}")
_RETRIES = 2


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
        flagged, submodules = special_entries(repo)
        if flagged:
            for flag in ("--no-assume-unchanged", "--no-skip-worktree"):
                index.git("update-index", flag, "-z", "--stdin", stdin=join_paths(flagged))
        _add_everything(index)
        against = base or repo.head or repo.empty_tree
        changed = parse_changes(index.git("diff-index", "--cached", "-z", "--no-renames", against))
        submodules += [file.path for file in changed if file.after.startswith(SUBMODULE)]
        for path in dict.fromkeys(submodules):
            _include_uncommitted(index, path)
        code = index.write_without(_not_code(repo, changed, artifacts or {}))
    return tree_without(repo, code, plans)


def tree_without(repo: Repository, tree: str, plans: Collection[str]) -> str:
    """A commit's tree in the form that `hash_working_tree` gives."""
    return _pruned(repo, tree, [HOME, *plans])


@cache
def is_stored_export(repo: Repository, mode_and_blob: str) -> bool:
    mode, _, blob = mode_and_blob.partition(" ")
    return mode.startswith("100") and is_export(run_git(repo.root, "cat-file", "blob", blob))


def _add_everything(index: ScratchIndex) -> None:
    """Git fails if a file vanishes as it looks, which an editor's temporary files do."""
    for _ in range(_RETRIES):
        with contextlib.suppress(GitError):
            index.git(*_ADD_ALL)
            return
    index.git(*_ADD_ALL)


def _pruned(repo: Repository, tree: str, paths: list[str]) -> str:
    """Only the folders on the way to `paths` are read, however large the tree is."""
    rows = []
    for row in repo.git("ls-tree", "-z", tree).split("\0")[:-1]:
        header, name = row.split("\t", 1)
        if name in paths:
            continue
        mode, kind, content = header.split()
        inside = [path.removeprefix(f"{name}/") for path in paths if path.startswith(f"{name}/")]
        if inside and kind == "tree":
            content = _pruned(repo, content, inside)
            if content == repo.empty_tree:
                continue
        rows.append(f"{mode} {kind} {content}\t{name}")
    return repo.git("mktree", "-z", "--missing", stdin=join_paths(rows))


def _include_uncommitted(index: ScratchIndex, path: str) -> None:
    """Git records only a submodule's commit, so stand its edited tree in for that."""
    if not os.path.lexists(index.repo.root / path / ".git"):
        return
    submodule = Repository(index.repo.root / path)
    tree = hash_working_tree(submodule)
    if tree != tree_without(submodule, "HEAD", ()):
        index.git("update-index", "--cacheinfo", f"{SUBMODULE},{tree},{path}")


def _not_code(
    repo: Repository, changed: list[FileChange], artifacts: Mapping[str, str]
) -> list[str]:
    """What checks made, unless someone has edited or staged it since; bytecode; and exports."""
    present = [file for file in changed if file.status != "D"]
    by_products = {file.path for file in present if artifacts.get(file.path) == file.blob}
    if by_products:
        by_products -= repo.tracked_files()
    printed_to = files_we_print_to()
    return [
        file.path
        for file in present
        if file.path in by_products
        or _is_new_bytecode(file)
        or _is_our_output(repo.root / file.path, printed_to)
    ]


def _is_new_bytecode(file: FileChange) -> bool:
    return file.status == "A" and file.path.endswith(".pyc") and "__pycache__/" in file.path


def _is_our_output(path: Path, printed_to: set[tuple[int, int]]) -> bool:
    try:
        info = path.lstat()
        if not stat.S_ISREG(info.st_mode):
            return False
        with path.open("rb") as file:
            return (info.st_dev, info.st_ino) in printed_to or is_export(file.read(HEAD_BYTES))
    except FileNotFoundError:
        return False
