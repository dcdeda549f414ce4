"""Diffs between two views of a tree, whatever the user's diff settings and attributes say."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from workbench.git.repository import Repository
from workbench.git.scratch_index import ScratchIndex
from workbench.git.trees import REGULAR_FILE, Tree

HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")
_DIFF_OPTIONS = ("-r", "-z", "-p", "--raw", "-M", "--text", "--diff-algorithm=histogram")
_USUAL_CONTEXT = 3

View = tuple[Tree, Callable[[str], str | None]]
"""A tree, and the text to show for each of its paths."""


class FileDiff(Struct):
    status: str
    """A, M, D or R."""
    old_path: str
    path: str
    blob: str
    patch: str
    """The hunks, without the file's header."""
    mode: str = ""
    """The new mode, if it changed."""

    @property
    def header(self) -> str:
        mode = f"new mode {self.mode}\n" if self.mode else ""
        old = "/dev/null" if self.status == "A" else f"a/{self.old_path}"
        new = "/dev/null" if self.status == "D" else f"b/{self.path}"
        return f"{mode}--- {old}\n+++ {new}\n"

    @property
    def added(self) -> int:
        return self.patch.count("\n+")

    @property
    def removed(self) -> int:
        return self.patch.count("\n-")

    def numbered(self) -> Iterator[tuple[int, int, str]]:
        """Each line of the patch, after its number in the old file and in the new."""
        old = new = 0
        for line in self.patch.split("\n")[:-1]:
            sign = line[:1]
            hunk = HUNK.match(line) if sign == "@" else None
            if hunk:
                old, new = int(hunk[1]), int(hunk[2])
            yield old, new, line
            if sign in " -":
                old += 1
            if sign in " +":
                new += 1

    def added_lines(self) -> set[int]:
        return {new for _, new, line in self.numbered() if line.startswith("+")}


def diff_views(
    repo: Repository, old: View, new: View, paths: Iterable[str], context: int = _USUAL_CONTEXT
) -> list[FileDiff]:
    paths = list(paths)
    return _diff_trees(repo, _write_view(repo, old, paths), _write_view(repo, new, paths), context)


def diff_texts(repo: Repository, path: str, old: str, new: str) -> FileDiff:
    diffs = _diff_trees(repo, _write_text(repo, old), _write_text(repo, new), _USUAL_CONTEXT)
    return FileDiff("M", path, path, "", "".join(diff.patch for diff in diffs))


def _diff_trees(repo: Repository, old: str, new: str, context: int) -> list[FileDiff]:
    command = ["-c", "diff.suppressBlankEmpty=false", "diff-tree", *_DIFF_OPTIONS, f"-U{context}"]
    # Git lists every file first, and then prints their patches in the same order.
    listing, _, patches = repo.git(*command, old, new).partition("\0\0")
    fields = iter(listing.split("\0"))
    diffs = []
    for patch in ("\n" + patches).split("\ndiff --git ")[1:]:
        old_mode, new_mode, _, blob, scored_status = next(fields).removeprefix(":").split()
        status = scored_status[0]
        old_path = next(fields)
        path = next(fields) if status == "R" else old_path
        mode = new_mode if status in "MR" and old_mode != new_mode else ""
        diffs.append(FileDiff(status, old_path, path, blob, _hunks_of(patch), mode))
    return diffs


def _hunks_of(patch: str) -> str:
    start = patch.find("\n@@ ")
    return patch[start + 1 :] + "\n" if start >= 0 else ""


def _write_text(repo: Repository, text: str) -> str:
    """A tree that holds only this text."""
    blob = repo.write_blob(text.encode(errors="replace"))
    with ScratchIndex(repo) as index:
        return index.write_with({"text": (REGULAR_FILE, blob)})


def _write_view(repo: Repository, view: View, paths: list[str]) -> str:
    """A tree that holds these paths as the view shows them."""
    tree, show = view
    files = {}
    for path in paths:
        text = show(path)
        if text is None:
            continue
        entry = tree.entries[path]
        content = text.encode(errors="replace")
        if not entry.is_file:
            files[path] = (REGULAR_FILE, repo.write_blob(content))
        elif len(content) == entry.size and content == tree.read(path):
            files[path] = (entry.mode, entry.blob)
        else:
            files[path] = (entry.mode, repo.write_blob(content))
    with ScratchIndex(repo) as index:
        return index.write_with(files)
