"""Run the lessons' patterns over source files."""

import re
import time
from collections.abc import Container, Iterator
from functools import cache

from msgspec import Struct

from workbench.patterns import SECONDS_PER_SEARCH, compile_pattern
from workbench.rules.languages import language_of
from workbench.rules.lessons import Lesson

_INDENTATION = re.compile(r"^\^(?:\\s|\[ \\t\])\*(?![?+*{])")
_ENDS_OF_TEXT = re.compile(r"\\[AZzG]")
_CANNOT_BACK_OUT = re.compile(r"\(\?(?:<?!|>)|[*+?}]\+|\(\*")
_MAY_MATCH_NEWLINE = re.compile(r"\\[sWDnRvxpP0]|\[\^|\[:|\(\?\w*s")


class Hit(Struct):
    lesson: Lesson
    path: str
    line: int
    text: str


class Scanner:
    def __init__(self, lessons: list[Lesson]) -> None:
        self.lessons = [lesson for lesson in lessons if lesson.pattern.type == "syntactic"]
        self.too_slow: list[str] = []

    def scan(self, path: str, text: str, lines: Container[int] | None = None) -> list[Hit]:
        language, hits = language_of(path, text), []
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        for lesson in [each for each in self.lessons if each.applies_to(language)]:
            try:
                found = list(lines_matching(lesson.pattern.regex, text))
            except TimeoutError:
                # It would cost the same wait again on every other file.
                self.lessons.remove(lesson)
                self.too_slow.append(f"{lesson.path}: its regex hangs on {path}. Simplify it.")
                continue
            hits += [Hit(lesson, path, n, line) for n, line in found if lines is None or n in lines]
        return sorted(hits, key=lambda hit: hit.line)


def lines_matching(pattern: str, text: str) -> Iterator[tuple[int, str]]:
    """Line by line, as grep matches. Raises TimeoutError.

    One search of the whole text is many times faster than one for each line, so that finds
    the candidates, and each is then tried alone.
    """
    search, deadline = compile_pattern(pattern).search, _Deadline(len(text))
    # Without the indentation it finds no less, and can leap ahead to its first fixed word.
    locate = compile_pattern(_INDENTATION.sub("", pattern)).search
    start, number = 0, 1
    while start < len(text):
        last = len(text)
        if _whole_text_misses_nothing(pattern):
            if not (match := locate(text, start, timeout=deadline.left)):
                return
            first = max(text.rfind("\n", start, match.start()) + 1, start)
            number, start, last = number + text.count("\n", start, first), first, match.end()
        while start <= last and start < len(text):
            end = text.find("\n", start) % (len(text) + 1)
            if search(line := text[start:end], timeout=deadline.left):
                yield number, line
            start, number = end + 1, number + 1


@cache
def _whole_text_misses_nothing(pattern: str) -> bool:
    """A match within one line can fail in the whole text only if it can see a line break."""
    if _ENDS_OF_TEXT.search(pattern):
        return False
    return not (_CANNOT_BACK_OUT.search(pattern) and _MAY_MATCH_NEWLINE.search(pattern))


class _Deadline:
    """One limit for a whole file, so that many slow lines cannot add up to a hang."""

    def __init__(self, characters: int) -> None:
        self._end = time.monotonic() + SECONDS_PER_SEARCH * (1 + characters // 1_000_000)

    @property
    def left(self) -> float:
        if (left := self._end - time.monotonic()) <= 0:
            raise TimeoutError
        return left


def disproof(lesson: Lesson) -> str:
    """Why the lesson's own examples do not bear out its pattern, if they do not."""
    try:
        if not lesson.example.bad.strip():
            return "it has no bad example to fire on"
        if not any(lines_matching(lesson.pattern.regex, lesson.example.bad)):
            return "its pattern misses its bad example"
        for _, line in lines_matching(lesson.pattern.regex, lesson.example.good):
            return f"its pattern fires on its good example: {line.strip()}"
    except TimeoutError:
        return "its pattern hangs on its own example"
    return ""
