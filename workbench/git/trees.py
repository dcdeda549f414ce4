"""Reading files: those of a git tree, or those on disk."""

import io
import os
import posixpath
import subprocess
import threading
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import IO, Any, Protocol

from msgspec import Struct

from workbench.git.repository import GitError, Repository, run_git

REGULAR_FILE = "100644"
LINK = "120000"
SUBMODULE = "160000"
LARGEST_TEXT = 5_000_000
MOST_LINKS_FOLLOWED = 8


class Files(Protocol):
    @property
    def paths(self) -> Collection[str]: ...

    def text(self, path: str) -> str | None:
        """None if there is no such file."""


class Entry(Struct, frozen=True):
    mode: str
    blob: str
    size: int

    @property
    def is_file(self) -> bool:
        """Executable or not; but neither a link nor a submodule."""
        return self.mode.startswith("100")


class Tree:
    def __init__(self, repo: Repository, name: str) -> None:
        self.repo = repo
        self.name = name
        self._one_reader = threading.Lock()

    @cached_property
    def entries(self) -> dict[str, Entry]:
        entries = {}
        for row in self.repo.git("ls-tree", "-rzl", self.name).split("\0")[:-1]:
            header, path = row.split("\t", 1)
            mode, _, blob, size = header.split()
            entries[path] = Entry(mode, blob, int(size) if size.isdigit() else 0)
        return entries

    @property
    def paths(self) -> Collection[str]:
        return self.entries.keys()

    @cached_property
    def _objects(self) -> Any:
        from git import Git

        # GitPython's own reader of this stream rejects SHA-256 repositories.
        return Git(self.repo.root).cat_file("--batch", as_process=True, istream=subprocess.PIPE)

    def read(self, path: str) -> bytes:
        with self._one_reader:
            self._objects.stdin.write(f"{self.entries[path].blob}\n".encode())
            self._objects.stdin.flush()
            content = next_blob(self._objects.stdout)
            if content is None:
                raise GitError(f"Git lacks the content of {path}. Fetch it, or run `git fsck`.")
            return content

    def text(self, path: str) -> str | None:
        """The text of the file that `path` is, or links to inside this tree."""
        for _ in range(MOST_LINKS_FOLLOWED):
            entry = self.entries.get(path)
            if entry is None or entry.mode != LINK:
                return self.shown(path)
            path = self.link_target(path)
        return None

    def link_target(self, path: str) -> str:
        target = self.read(path).decode(errors="replace")
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), target))

    def shown(self, path: str) -> str | None:
        """A file's text, or one line that describes what has none."""
        entry = self.entries.get(path)
        if entry is None:
            return None
        if entry.mode == SUBMODULE:
            return f"[submodule at {entry.blob}]\n"
        if entry.mode == LINK:
            return f"[link to {self.link_target(path)}]\n"
        if entry.size > LARGEST_TEXT:
            return f"[file too large to show, {entry.size:,} bytes, {entry.blob[:12]}]\n"
        content = self.read(path)
        if b"\0" in content[:8000]:
            return f"[binary file, {entry.size:,} bytes, {entry.blob[:12]}]\n"
        return content.decode(errors="replace")


def texts_at(repo: Repository, treeish: str, places: list[str]) -> dict[str, str]:
    """A few files or folders of a tree of any size, through links."""
    listing = repo.git("ls-tree", "-rz", "--name-only", treeish, "--", *places)
    names = [name for name in listing.split("\0")[:-1] if "\n" not in name]
    if not names:
        return {}
    asked = os.fsencode("".join(f"{treeish}:{name}\n" for name in names))
    batch = io.BytesIO(run_git(repo.root, "cat-file", "--batch", "--follow-symlinks", stdin=asked))
    texts = {}
    for name in names:
        blob = next_blob(batch)
        if blob is not None:
            texts[name] = blob.decode(errors="replace")
    return texts


def next_blob(batch: IO[bytes]) -> bytes | None:
    """Consume one answer of `cat-file --batch`. None if it is anything but a blob."""
    header = batch.readline().split()
    if len(header) < 2 or not header[-1].isdigit():
        return None
    kind, size = header[-2:]
    content = batch.read(int(size))
    batch.read(1)  # The line break that ends each answer.
    return content if kind == b"blob" else None


class Disk:
    def __init__(self, repo: Repository, folders: Sequence[str] = ()) -> None:
        """`folders`, if given, are all that is listed."""
        self.repo = repo
        self._folders = folders

    @cached_property
    def paths(self) -> Collection[str]:
        return dict.fromkeys(self.repo.files(*self._folders))

    def text(self, path: str) -> str | None:
        file = (self.repo.root / path).resolve()
        inside = file.is_relative_to(self.repo.root) and file.is_file()
        if not inside or file.stat().st_size > LARGEST_TEXT:
            return None
        return file.read_bytes().decode(errors="replace")
