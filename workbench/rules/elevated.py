"""Paths in which a change needs a person's sign-off."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from msgspec import Struct

from workbench.errors import BadInput
from workbench.files import parse_yaml
from workbench.git.repository import Repository
from workbench.git.trees import Disk, texts_at
from workbench.markdown import scan
from workbench.patterns import glob_matcher
from workbench.store.config import CONFIG
from workbench.text import canonical

_NAMED = ("CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md", CONFIG)
_RULES = ".claude/rules"
_LABEL = re.compile(r"elevated[-_ ]paths\b", re.I)
_MARGIN = " \t>"
_DECORATION = re.compile(r"^[\s>]*(?:[-*]\s+)?|(?:^|\s)#.*")


class _Setting(Struct):
    elevated: list[str] = []


def declared_at(repo: Repository, treeish: str) -> set[str]:
    return _declared(texts_at(repo, treeish, [*_NAMED, _RULES]))


def declared_now(repo: Repository) -> set[str]:
    disk = Disk(repo)
    paths = list(_NAMED)
    for file in (repo.root / _RULES).rglob("*.md"):
        paths.append(file.relative_to(repo.root).as_posix())
    return _declared({path: disk.text(path) or "" for path in paths})


def may_declare(path: str) -> bool:
    """Any Markdown file may be what one of the usual files links to."""
    return path.endswith(".md") or path in (CONFIG, ".claude", _RULES)


def _declared(texts: Mapping[str, str]) -> set[str]:
    lines: list[str] = []
    for path, text in texts.items():
        if path == CONFIG:
            # An old version may hold settings that today's would reject; this one still binds.
            with contextlib.suppress(BadInput):
                lines += parse_yaml(canonical(text), _Setting, path).elevated
        else:
            lines += _fenced_lines(canonical(text))
    return {entry for line in lines for entry in _entries_on(line)}


def _fenced_lines(text: str) -> Iterator[str]:
    """The lines inside each elevated-paths fence, wherever it stands.

    Each opening line is scanned alone, so that no quote, comment or other fence can hide it.
    """
    lines = text.split("\n")
    for index, line in enumerate(lines):
        marker = _opening_marker(line.lstrip(_MARGIN))
        if marker is None:
            continue
        for inside in lines[index + 1 :]:
            # Words may follow the closing marker, such as the end of a comment.
            if inside.lstrip(_MARGIN).startswith(marker):
                break
            yield inside


def _opening_marker(line: str) -> str | None:
    """The backticks or tildes, if the line opens a fence and the label comes right after them."""
    label = _LABEL.search(line)
    if label is None:
        return None
    for block in scan(line[: label.start()]).blocks:
        if block.kind == "fence" and not block.text:
            return block.marker
    return None


def _entries_on(line: str) -> list[str]:
    entry = _DECORATION.sub("", line).strip(" \t`'\"").replace("\\", "/")
    if not entry:
        return []
    entry = entry.removeprefix("./")
    if " " in entry.strip():
        # `billing/ (money)` may be a path and a remark, or a name with a space. Hold to both.
        first_word = entry.split()[0].strip("`'\",:")
        if "/" in first_word or "." in first_word:
            return [entry, first_word]
    return [entry]


def matcher(declared: Iterable[str]) -> Callable[[str], bool]:
    """A plain entry is a file or a folder, from the root. Nothing can take an entry back."""
    entries = [entry.lstrip("!") for entry in declared]
    folders = tuple(f"{entry.strip('/')}/" for entry in entries)
    globs = [entry for entry in entries if "*" in entry or "?" in entry]

    def is_named(path: str) -> bool:
        return f"{path}/".startswith(folders)

    if not globs:
        return is_named
    matches_glob = glob_matcher(globs)
    return lambda path: is_named(path) or matches_glob(path)
