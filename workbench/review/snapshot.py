"""The filtered view of a tree that the prompt, the diff and the tools all read."""

import functools
import posixpath
import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from workbench.errors import BadInput
from workbench.git.trees import LINK, Tree
from workbench.patterns import matching_lines
from workbench.review.blindfold import Blindfold
from workbench.text import shorten

_MOST_LISTED = 400
_MOST_MATCHES = 200
_MOST_CHARACTERS = 60_000
_SECONDS_PER_SWEEP = 15
# Never repeats the path: a hidden file must look exactly like a missing one.
_NOTHING_THERE = "No such file or folder."


class Snapshot:
    def __init__(self, tree: Tree, blindfold: Blindfold, extra: Mapping[str, str] = {}) -> None:
        """`extra` holds files that the tree leaves out, such as the plan."""
        self.tree = tree
        self.blindfold = blindfold
        self._extra = extra
        self.shown = functools.lru_cache(512)(self._shown)

    @functools.cached_property
    def paths(self) -> Collection[str]:
        """May include files that turn out, once read, to be hidden."""
        names = sorted({*self.tree.paths, *self._extra})
        return dict.fromkeys(name for name in names if not self.blindfold.hides_path(name))

    def _shown(self, path: str) -> str | None:
        text = self._extra.get(path) or self.tree.shown(path)
        if text is None or (self._is_link(path) and self._leads_to_hidden(path)):
            return None
        return self.blindfold.filter_file(path, text)

    def text(self, path: str) -> str | None:
        """Like `shown`, but follows a link that stays inside the snapshot."""
        for _ in range(8):
            if self.shown(path) is None or not self._is_link(path):
                return self.shown(path)
            path = self.tree.link_target(path)
        return None

    def _is_link(self, path: str) -> bool:
        return path in self.tree.entries and self.tree.entries[path].mode == LINK

    def _leads_to_hidden(self, link: str) -> bool:
        target = self.tree.link_target(link)
        content = self.tree.text(link)
        hidden = content is not None and self.blindfold.filter_file(target, content) is None
        return hidden or self.blindfold.hides_path(target)

    def sweep(self, paths: Collection[str]) -> Iterator[tuple[str, str]]:
        """Each visible file and its text. Raises TimeoutError on a tree too large to read."""
        deadline = time.monotonic() + _SECONDS_PER_SWEEP
        for path in paths:
            if time.monotonic() > deadline:
                raise TimeoutError
            if (text := self.shown(path)) is not None:
                yield path, text

    def _under(self, written: str) -> tuple[str, list[str]]:
        folder = clean_path(written)
        prefix = f"{folder}/" if folder else ""
        return prefix, [path for path in self.paths if path == folder or path.startswith(prefix)]

    def list_files(self, path: str) -> str:
        prefix, paths = self._under(path)
        rows = []
        if len(paths) > _MOST_LISTED:
            inner = (name.removeprefix(prefix).partition("/") for name in paths)
            folders = Counter(first for first, slash, _ in inner if slash)
            rows = [f"{prefix}{name}/ ({count} files)" for name, count in folders.items()]
            paths = [name for name in paths if "/" not in name.removeprefix(prefix)]
        left = max(len(rows) - _MOST_LISTED, 0) + max(len(paths) - _MOST_LISTED, 0)
        rows = rows[:_MOST_LISTED] + [name for name, _ in self.sweep(paths[:_MOST_LISTED])]
        return "\n".join([*rows, f"[{left} more not shown]"] if left else rows) or _NOTHING_THERE

    def read_file(self, path: str, start: int, end: int) -> str:
        name = clean_path(path)
        if (text := self.text(name) or self.shown(name)) is None:
            return _NOTHING_THERE
        lines = text.removesuffix("\n").split("\n")
        rows, size = [], 0
        for number in range(max(start, 1), min(end if end > 0 else len(lines), len(lines)) + 1):
            if size > _MOST_CHARACTERS:
                rows.append(f"[stopped before line {number} of {len(lines)}; ask again from there]")
                break
            rows.append(f"{number}\t{shorten(lines[number - 1], 4000)}")
            size += len(rows[-1])
        return "\n".join(rows) or f"The file has {len(lines)} lines."

    def grep(self, pattern: str, path: str) -> str:
        rows: list[str] = []
        try:
            for name, text in self.sweep(self._under(path)[1]):
                for number, line in matching_lines(pattern, text):
                    if len(rows) == _MOST_MATCHES:
                        return "\n".join([*rows, "[more matches not shown; narrow the search]"])
                    rows.append(f"{name}:{number}: {shorten(line, 300)}")
        except BadInput:
            return "That is not a valid regular expression."
        except TimeoutError:
            rows.append("[the search took too long and is incomplete; narrow it]")
        return "\n".join(rows) or "No matches."

    def export(self, folder: Path) -> None:
        for path in self.paths:
            target = folder / path
            if ".." not in path.split("/") and (text := self.shown(path)) is not None:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_text(text, errors="replace")


def clean_path(written: str) -> str:
    """A path as the tree names it. One that leaves the tree names nothing."""
    path = posixpath.normpath(written.strip() or ".")
    return "" if path in (".", "/") else path
