"""Lessons: Markdown files whose front matter describes a mistake worth not repeating."""

from pathlib import Path
from typing import Literal

from msgspec import Struct, field

from workbench.domain.findings import Severity, read_severity
from workbench.errors import BadInput
from workbench.files import parse_yaml, split_front_matter
from workbench.git.repository import HOME
from workbench.git.trees import Files
from workbench.patterns import compile_pattern
from workbench.rules.languages import language_named
from workbench.text import canonical

BUILT_IN = Path(__file__).with_name("builtin")
FOLDERS = (f"{HOME}/lessons", "docs/lessons")


class Pattern(Struct):
    type: Literal["syntactic", "semantic"] = "semantic"
    regex: str = ""
    description: str = ""


class Example(Struct):
    bad: str = ""
    good: str = ""


class Lesson(Struct):
    title: str
    pattern: Pattern
    id: int | str = ""
    severity: str = "should-fix"
    languages: list[str] | str = "all"
    fix: str = ""
    positive_alternative: str = ""
    example: Example = field(default_factory=Example)
    path: str = ""
    why: str = ""
    """The Markdown below the front matter."""

    @property
    def language_names(self) -> list[str]:
        written = self.languages
        if isinstance(written, str):
            written = written.split(",")
        return [language_named(word) for word in written]

    def applies_to(self, language: str) -> bool:
        names = self.language_names
        return not names or "all" in names or language in names

    @property
    def name(self) -> str:
        return str(self.id) or Path(self.path).stem

    @property
    def level(self) -> Severity:
        return read_severity(self.severity) or "major"


class Lessons(Struct):
    usable: list[Lesson] = []
    problems: list[str] = []
    """One message for each malformed lesson. The others still run."""

    def add(self, path: str, text: str) -> None:
        try:
            lesson = parse_lesson(text, path)
        except BadInput as error:
            self.problems.append(str(error))
            return
        if lesson:
            self.usable.append(lesson)


def parse_lesson(text: str, path: str) -> Lesson | None:
    """None for a file without front matter, which is just a note."""
    text = canonical(text)
    yaml, body_start = split_front_matter(text)
    if yaml is None:
        return None
    lesson = parse_yaml(yaml, Lesson, path)
    lesson.path = path
    lesson.why = text[body_start:].strip()
    lesson.pattern.regex = lesson.pattern.regex.removesuffix("\n")  # As `regex: |` leaves it.
    _validate(lesson, yaml)
    return lesson


def _validate(lesson: Lesson, yaml: str) -> None:
    def fault(key: str, message: str) -> BadInput:
        position = max(yaml.find(key), 0)
        line = yaml.count("\n", 0, position) + 1
        return BadInput(f"{lesson.path}:{line}: {message}")

    if read_severity(lesson.severity) is None:
        raise fault("severity:", "unknown severity. Write blocker, should-fix or nice-to-have.")
    if lesson.pattern.type == "syntactic":
        if not lesson.pattern.regex:
            raise fault("pattern:", "a syntactic pattern needs a regex. Add one.")
        try:
            compile_pattern(lesson.pattern.regex)
        except BadInput as error:
            raise fault("regex:", f"{error}. Mend it.") from error


def load_folder(folder: Path, label: str) -> Lessons:
    lessons = Lessons()
    for path in sorted(folder.rglob("*.md")):
        lessons.add(f"{label}/{path.relative_to(folder)}", path.read_text(errors="replace"))
    return lessons


def load_lessons(files: Files | None) -> Lessons:
    """The built-in lessons and the repository's. One with a built-in's ID replaces it."""
    own = _own_lessons(files) if files else Lessons()
    replaced = {lesson.name for lesson in own.usable}
    built_in = load_folder(BUILT_IN, "built-in").usable
    kept = [lesson for lesson in built_in if lesson.name not in replaced]
    return Lessons(kept + own.usable, own.problems)


def _own_lessons(files: Files) -> Lessons:
    lessons = Lessons()
    folders = tuple(f"{folder}/" for folder in FOLDERS)
    for path in files.paths:
        if path.endswith(".md") and path.startswith(folders):
            lessons.add(path, files.text(path) or "")
    return lessons
