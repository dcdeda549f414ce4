"""The filtered view of a tree that the prompt, the diff and the tools all read."""

import functools
import posixpath
import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from workbench.errors import BadInput
from workbench.git.trees import LINK, MOST_LINKS_FOLLOWED, Tree
from workbench.patterns import matching_lines
from workbench.review.blindfold import Blindfold
from workbench.text import shorten

_MOST_LISTED = 400
_MOST_MATCHES = 200
_MOST_CHARACTERS = 60_000
_LONGEST_LINE_READ = 4000
_LONGEST_LINE_MATCHED = 300
_FILES_CACHED = 512
_SECONDS_PER_SWEEP = 15
# Never repeats the path: a hidden file must look exactly like a missing one.
_NOTHING_THERE = "No such file or folder."


class Snapshot:
    def __init__(self, tree: Tree, blindfold: Blindfold, extra: Mapping[str, str] = {}) -> None:
        """`extra` holds files that the tree leaves out, such as the plan."""
        self.tree = tree
        self.blindfold = blindfold
        self._extra = extra
        self.shown = functools.lru_cache(_FILES_CACHED)(self._shown)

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
        for _ in range(MOST_LINKS_FOLLOWED):
            text = self.shown(path)
            if text is None or not self._is_link(path):
                return text
            path = self.tree.link_target(path)
        return None

    def _is_link(self, path: str) -> bool:
        return path in self.tree.entries and self.tree.entries[path].mode == LINK

    def _leads_to_hidden(self, link: str) -> bool:
        target = self.tree.link_target(link)
        content = self.tree.text(link)
        if content is not None and self.blindfold.filter_file(target, content) is None:
            return True
        return self.blindfold.hides_path(target)

    def sweep(self, paths: Collection[str]) -> Iterator[tuple[str, str]]:
        """Each visible file and its text. Raises TimeoutError on a tree too large to read."""
        deadline = time.monotonic() + _SECONDS_PER_SWEEP
        for path in paths:
            if time.monotonic() > deadline:
                raise TimeoutError
            text = self.shown(path)
            if text is not None:
                yield path, text

    def _paths_under(self, folder: str) -> list[str]:
        """`folder` may also be a single file."""
        prefix = _prefix_of(folder)
        return [path for path in self.paths if path == folder or path.startswith(prefix)]

    def list_files(self, path: str) -> str:
        """If there are too many files, each subfolder gets one row."""
        folder = clean_path(path)
        files = self._paths_under(folder)
        subfolders: list[str] = []
        if len(files) > _MOST_LISTED:
            subfolders, files = _collapse_subfolders(files, _prefix_of(folder))
        rows = subfolders[:_MOST_LISTED] + [name for name, _ in self.sweep(files[:_MOST_LISTED])]
        left_out = len(subfolders[_MOST_LISTED:]) + len(files[_MOST_LISTED:])
        if left_out:
            rows.append(f"[{left_out} more not shown]")
        return "\n".join(rows) or _NOTHING_THERE

    def read_file(self, path: str, start: int, end: int) -> str:
        """With no `end`, to the end of the file."""
        name = clean_path(path)
        text = self.text(name) or self.shown(name)
        if text is None:
            return _NOTHING_THERE
        lines = text.removesuffix("\n").split("\n")
        last = min(end, len(lines)) if end > 0 else len(lines)
        rows = []
        size = 0
        for number in range(max(start, 1), last + 1):
            if size > _MOST_CHARACTERS:
                rows.append(f"[stopped before line {number} of {len(lines)}; ask again from there]")
                break
            rows.append(f"{number}\t{shorten(lines[number - 1], _LONGEST_LINE_READ)}")
            size += len(rows[-1])
        return "\n".join(rows) or f"The file has {len(lines)} lines."

    def grep(self, pattern: str, path: str) -> str:
        rows: list[str] = []
        try:
            for name, text in self.sweep(self._paths_under(clean_path(path))):
                for number, line in matching_lines(pattern, text):
                    if len(rows) == _MOST_MATCHES:
                        return "\n".join([*rows, "[more matches not shown; narrow the search]"])
                    rows.append(f"{name}:{number}: {shorten(line, _LONGEST_LINE_MATCHED)}")
        except BadInput:
            return "That is not a valid regular expression."
        except TimeoutError:
            rows.append("[the search took too long and is incomplete; narrow it]")
        return "\n".join(rows) or "No matches."

    def export(self, folder: Path) -> None:
        for path in self.paths:
            if ".." in path.split("/"):
                continue
            text = self.shown(path)
            if text is not None:
                target = folder / path
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_text(text, errors="replace")


def _prefix_of(folder: str) -> str:
    return f"{folder}/" if folder else ""


def _collapse_subfolders(paths: list[str], prefix: str) -> tuple[list[str], list[str]]:
    """A row for each folder directly under the prefix, and the files that are in none."""
    counts: Counter[str] = Counter()
    files = []
    for path in paths:
        subfolder, slash, _ = path.removeprefix(prefix).partition("/")
        if slash:
            counts[subfolder] += 1
        else:
            files.append(path)
    return [f"{prefix}{name}/ ({count} files)" for name, count in counts.items()], files


def clean_path(written: str) -> str:
    """A path as the tree names it. One that leaves the tree names nothing."""
    path = posixpath.normpath(written.strip() or ".")
    return "" if path in (".", "/") else path
