"""Regular expressions and globs that users or models wrote. None of them can hang."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from workbench.errors import BadInput
from workbench.text import line_at, shorten

if TYPE_CHECKING:
    import regex
    from pathspec import PathSpec

SECONDS_PER_SEARCH = 2.0
_MOST_REPEATS = 100_000
_REPEAT = re.compile(r"(\)?)\{([0-9]+)")


@cache
def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    import regex

    if _repeats_in(pattern) > _MOST_REPEATS:
        raise BadInput(f"/{shorten(pattern, 80)}/ repeats more than {_MOST_REPEATS:,} times")
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, ValueError) as error:
        raise BadInput(f"/{pattern}/ is not a regular expression: {error}") from error


def _repeats_in(pattern: str) -> float:
    """The engine writes a counted repeat out in full, so a short pattern could fill the memory.

    Repeated groups may nest, so their counts multiply. Of the others, only the largest matters.
    """
    of_groups = 1.0
    largest_other = 1.0
    for closes_group, count in _REPEAT.findall(pattern):
        if closes_group:
            of_groups *= max(float(count), 1)
        else:
            largest_other = max(float(count), largest_other)
    return of_groups * largest_other


def matching_lines(pattern: str, text: str) -> Iterator[tuple[int, str]]:
    """The number and text of each line in which a match starts. Raises TimeoutError."""
    number = 1
    position = 0
    last_reported = 0
    for match in compile_pattern(pattern).finditer(text, timeout=SECONDS_PER_SEARCH):
        number += text.count("\n", position, match.start())
        position = match.start()
        if number != last_reported:
            last_reported = number
            yield number, line_at(text, position)


def glob_matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    """Match paths as .gitignore lines do."""
    return _path_spec(globs).match_file


def glob_decider(globs: Sequence[str]) -> Callable[[str], bool | None]:
    """True for a path that they include, False for one that they take back, and else None."""
    if not globs:
        return lambda _: None
    spec = _path_spec(globs)
    return lambda path: spec.check_file(path).include


def glob_expressions(globs: Iterable[str]) -> list[tuple[str, bool]]:
    """The same as regular expressions, each with whether it includes or excludes."""
    patterns = _path_spec(globs).patterns
    return [(glob.regex.pattern, glob.include) for glob in patterns if glob.include is not None]


def _path_spec(globs: Iterable[str]) -> "PathSpec[Any]":
    from pathspec import PathSpec

    # A .gitignore line spells "from the root" as `/a`, not `./a`.
    lines = [glob[1:] if glob.startswith("./") else glob for glob in globs]
    try:
        return PathSpec.from_lines("gitignore", lines)
    except ValueError as error:
        raise BadInput(f"{error}. Write the glob as a .gitignore line.") from error
