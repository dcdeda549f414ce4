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
        language = language_of(path, text)
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        applicable = [lesson for lesson in self.lessons if lesson.applies_to(language)]
        hits = []
        for lesson in applicable:
            try:
                matches = list(lines_matching(lesson.pattern.regex, text))
            except TimeoutError:
                # It would cost the same wait again on every other file.
                self.lessons.remove(lesson)
                self.too_slow.append(f"{lesson.path}: its regex hangs on {path}. Simplify it.")
                continue
            for number, line in matches:
                if lines is None or number in lines:
                    hits.append(Hit(lesson, path, number, line))
        return sorted(hits, key=lambda hit: hit.line)


def lines_matching(pattern: str, text: str) -> Iterator[tuple[int, str]]:
    """Line by line, as grep matches. Raises TimeoutError.

    One search of the whole text is many times faster than one for each line, so that finds
    the candidates, and each is then tried alone.
    """
    search = compile_pattern(pattern).search
    # Without the indentation it finds no less, and can leap ahead to its first fixed word.
    locate = compile_pattern(_INDENTATION.sub("", pattern)).search
    deadline = _Deadline(len(text))
    start = 0
    number = 1
    while start < len(text):
        candidate_end = len(text)
        if _whole_text_misses_nothing(pattern):
            candidate = locate(text, start, timeout=deadline.left)
            if not candidate:
                return
            line_start = max(text.rfind("\n", start, candidate.start()) + 1, start)
            number += text.count("\n", start, line_start)
            start = line_start
            candidate_end = candidate.end()
        while start <= candidate_end and start < len(text):
            end = text.find("\n", start)
            if end < 0:
                end = len(text)
            line = text[start:end]
            if search(line, timeout=deadline.left):
                yield number, line
            start = end + 1
            number += 1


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
        left = self._end - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return left


def disproof(lesson: Lesson) -> str:
    """Why the lesson's own examples do not bear out its pattern. Empty if they do."""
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
