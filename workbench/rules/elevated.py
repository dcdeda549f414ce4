"""Paths in which a change needs a person's sign-off."""

import contextlib
import re
from collections.abc import Callable, Iterable

from msgspec import Struct

from workbench.errors import BadInput
from workbench.files import parse_yaml
from workbench.git.repository import Repository
from workbench.git.trees import Disk, texts_at
from workbench.patterns import glob_matcher
from workbench.store.config import CONFIG
from workbench.text import canonical

_NAMED = ("CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md", CONFIG)
_RULES = ".claude/rules"
_BLOCK = re.compile(
    r"(?ims)^[ \t>]*(```+|~~~+)[ \t]*elevated[-_ ]paths\b[^\n]*\n(.*?)(?:^[ \t>]*\1|\Z)"
)
_DECORATION = re.compile(r"^[\s>]*(?:[-*]\s+)?|(?:^|\s)#.*")


class _Setting(Struct):
    elevated: list[str] = []


def declared_at(repo: Repository, treeish: str) -> set[str]:
    return _declared(texts_at(repo, treeish, [*_NAMED, _RULES]).items())


def declared_now(repo: Repository) -> set[str]:
    rules = (path.relative_to(repo.root).as_posix() for path in (repo.root / _RULES).rglob("*.md"))
    return _declared((path, Disk(repo).text(path) or "") for path in (*_NAMED, *rules))


def may_declare(path: str) -> bool:
    """Any Markdown file may be what one of the usual files links to."""
    return path.endswith(".md") or path in (CONFIG, ".claude", _RULES)


def _declared(files: Iterable[tuple[str, str]]) -> set[str]:
    lines: list[str] = []
    for path, text in files:
        if path == CONFIG:
            # An old version may hold settings that today's would reject; this one still binds.
            with contextlib.suppress(BadInput):
                lines += parse_yaml(canonical(text), _Setting, path).elevated
        else:
            lines += (x for _, block in _BLOCK.findall(canonical(text)) for x in block.split("\n"))
    cleaned = (_DECORATION.sub("", line).strip(" \t`'\"").replace("\\", "/") for line in lines)
    entries = {line.removeprefix("./") for line in cleaned if line}
    # `billing/ (money)` may be a path and a remark, or a name with a space. Hold to both.
    firsts = (entry.split()[0].strip("`'\",:") for entry in entries if " " in entry.strip())
    return entries | {word for word in firsts if "/" in word or "." in word}


def matcher(declared: Iterable[str]) -> Callable[[str], bool]:
    """A plain entry is a file or a folder, from the root. Nothing can take an entry back."""
    entries = [entry.lstrip("!") for entry in declared]
    folders = tuple(f"{entry.strip('/')}/" for entry in entries)
    globs = [entry for entry in entries if "*" in entry or "?" in entry]
    by_glob = glob_matcher(globs) if globs else lambda _: False
    return lambda path: f"{path}/".startswith(folders) or by_glob(path)
