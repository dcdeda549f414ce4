"""What every guard works from: an agent's action, and a `Brief` that was worked out beforehand.

The pre-tool hook imports this on every call, so it uses only the standard library.
"""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

Globs = list[tuple[str, bool]]
"""Each .gitignore line as a regular expression, and whether it includes or excludes."""


class Guard(NamedTuple):
    reason: str
    command: str
    paths: Globs
    reads: bool
    minutes: list[tuple[int, int]]
    """The spans of the week, from Monday 00:00, in which it holds; none for always."""


class Brief(NamedTuple):
    root: str
    gates: list[str]
    guards: list[Guard]
    plan: str = ""
    """The active plan. Without one, nothing is protected or outside `allow`."""
    protected: list[str] = []
    allow: Globs = []
    also_allowed: Globs = []
    trouble: str = ""


class Action(NamedTuple):
    kind: Literal["read", "search", "edit", "remove", "run"]
    subject: str
    """A path, or a shell command."""
    cwd: str
    rewrite: Callable[[str], str] | None = None
    """What an edit makes of the file's text, where that is known."""


class SlowQuestions(NamedTuple):
    """The questions that take git or the plan's reader, and are asked only when they decide."""

    is_harmless: Callable[[str, bool], bool]
    """Given a path and whether it is being removed: whether the diff will stay clear of it."""
    alters_contract: Callable[[Callable[[str], str]], str]


def matches(globs: Globs, path: str) -> bool:
    for pattern, include in reversed(globs):
        if re.search(pattern, path):
            return include
    return False
