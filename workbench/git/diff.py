"""Diffs between two views of a tree, whatever the user's diff settings and attributes say."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from workbench.git.repository import Repository
from workbench.git.scratch_index import ScratchIndex
from workbench.git.trees import Tree

HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")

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
        old = "/dev/null" if self.status == "A" else f"a/{self.old_path}"
        new = "/dev/null" if self.status == "D" else f"b/{self.path}"
        return (f"new mode {self.mode}\n" if self.mode else "") + f"--- {old}\n+++ {new}\n"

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
            if hunk := line[:1] == "@" and HUNK.match(line):
                old, new = int(hunk[1]), int(hunk[2])
            yield old, new, line
            old += line[:1] in " -"
            new += line[:1] in " +"

    def added_lines(self) -> set[int]:
        return {new for _, new, line in self.numbered() if line[:1] == "+"}


def diff_views(
    repo: Repository, old: View, new: View, paths: Iterable[str], context: int = 3
) -> list[FileDiff]:
    paths = list(paths)
    return _diff_trees(repo, [_write_view(repo, view, paths) for view in (old, new)], context)


def diff_texts(repo: Repository, path: str, old: str, new: str) -> FileDiff:
    trees = []
    for text in (old, new):
        with ScratchIndex(repo) as index:
            blob = repo.git("hash-object", "-w", "--stdin", stdin=text.encode(errors="replace"))
            trees.append(index.write_with({"text": ("100644", blob)}))
    return FileDiff(
        "M", path, path, "", "".join(each.patch for each in _diff_trees(repo, trees, 3))
    )


def _diff_trees(repo: Repository, trees: list[str], context: int) -> list[FileDiff]:
    options = (
        "-r",
        "-z",
        "-p",
        "--raw",
        "-M",
        "--text",
        "--diff-algorithm=histogram",
        f"-U{context}",
    )
    output = repo.git("-c", "diff.suppressBlankEmpty=false", "diff-tree", *options, *trees)
    listing, _, patches = output.partition("\0\0")
    fields = iter(listing.split("\0"))
    diffs = []
    for patch in ("\n" + patches).split("\ndiff --git ")[1:]:
        old_mode, new_mode, _, blob, status = next(fields)[1:].split()
        old_path = next(fields)
        path = next(fields) if status[0] == "R" else old_path
        hunks = patch[patch.find("\n@@ ") + 1 :] + "\n" if "\n@@ " in patch else ""
        mode = new_mode if status[0] in "MR" and old_mode != new_mode else ""
        diffs.append(FileDiff(status[0], old_path, path, blob, hunks, mode))
    return diffs


def _write_view(repo: Repository, view: View, paths: list[str]) -> str:
    tree, show = view
    files = {}
    for path in paths:
        if (text := show(path)) is None:
            continue
        entry, content = tree.entries[path], text.encode(errors="replace")
        same = entry.mode.startswith("100") and len(content) == entry.size
        if same and content == tree.read(path):
            files[path] = (entry.mode, entry.blob)
        else:
            mode = entry.mode if entry.mode.startswith("100") else "100644"
            files[path] = (mode, repo.git("hash-object", "-w", "--stdin", stdin=content))
    with ScratchIndex(repo) as index:
        return index.write_with(files)
