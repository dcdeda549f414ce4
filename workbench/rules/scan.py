"""Run the lessons' patterns over source files."""

import posixpath
import re
from collections.abc import Container, Iterator

from msgspec import Struct

from workbench.patterns import compile_pattern, matching_lines
from workbench.rules.lessons import Lesson

_EXTENSIONS = {
    "python": "py pyi",
    "javascript": "js jsx mjs cjs",
    "typescript": "ts tsx mts cts",
    "shell": "sh bash bats",
    "go": "go",
    "rust": "rs",
    "ruby": "rb",
    "java": "java",
    "yaml": "yaml yml",
    "markdown": "md",
}
_LANGUAGE = {f".{end}": name for name, ends in _EXTENSIONS.items() for end in ends.split()}
_SHEBANG = re.compile(r"#!.*\b(?:(python)|(node)|(?:ba|z|da)?sh\b)")


class Hit(Struct):
    lesson: Lesson
    path: str
    line: int
    text: str


def language_of(path: str, text: str) -> str:
    if extension := posixpath.splitext(path)[1]:
        return _LANGUAGE.get(extension, extension[1:])
    shebang = _SHEBANG.match(text)
    return ("python" if shebang[1] else "javascript" if shebang[2] else "shell") if shebang else ""


def applies_to(lesson: Lesson, language: str) -> bool:
    written = lesson.languages
    names = [
        name.strip().lower()
        for name in (written.split(",") if isinstance(written, str) else written)
    ]
    return "all" in names or language in (_LANGUAGE.get(f".{name}", name) for name in names)


class Scanner:
    def __init__(self, lessons: list[Lesson]) -> None:
        self.lessons = [lesson for lesson in lessons if lesson.pattern.type == "syntactic"]
        self.too_slow: list[str] = []

    def scan(self, path: str, text: str, lines: Container[int] | None = None) -> list[Hit]:
        language, hits = language_of(path, text), []
        text = text.replace("\r\n", "\n")
        for lesson in [each for each in self.lessons if applies_to(each, language)]:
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
    """Line by line, as grep matches."""
    for number, line in matching_lines(pattern, text):
        if compile_pattern(pattern).search(line, timeout=1):
            yield number, line
