"""Conventions, from our own policy files and from those that other tools read."""

import datetime
import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from workbench.errors import BadInput
from workbench.files import split_front_matter
from workbench.git.trees import Files
from workbench.markdown import CODE_SPAN, scan
from workbench.marked_blocks import without_block
from workbench.patterns import glob_matcher
from workbench.rules.languages import language_of
from workbench.rules.lessons import Lesson
from workbench.rules.policy_header import Header, Origin, Scope, globs_of, parse_header, scope_of
from workbench.text import canonical, squeeze

# Where each tool keeps its files. The group is the folder that a file governs.
_PLACES: dict[Origin, re.Pattern[str]] = {
    "policy": re.compile(r"()policies/.+\.md"),
    "agents": re.compile(r"((?:.+/)??)(?:AGENTS\.md|(?:\.claude/)?CLAUDE\.md)"),
    "cursor": re.compile(r"((?:.+/)?)\.cursor/rules/.+\.mdc"),
    "github": re.compile(r"()\.github/(?:instructions/.+\.|copilot-)instructions\.md"),
    "claude": re.compile(r"((?:.+/)?)\.claude/rules/.+\.md"),
}
_IMPORT = re.compile(r"(?<!\S)@([^\s@]*[^\s@.,;:!?)])")
_DEEPEST_IMPORT = 5


class Policy(Struct, dict=True):
    name: str
    """What a finding cites: the file's path, or a lesson's ID."""
    origin: Origin
    text: str
    scope: Scope = "always"
    globs: list[str] = []
    folder: str = ""
    """It governs only what is under this; the closest of several wins."""
    languages: list[str] = []
    last_reviewed: datetime.date | None = None
    advisory: bool = True
    """False for a lesson's mistake, which counts at the gate as its pattern would."""

    @cached_property
    def _matches(self) -> Callable[[str], bool]:
        return glob_matcher(self.globs)

    def covers(self, path: str, language: str | None = None) -> bool:
        if not path.startswith(self.folder):
            return False
        if self.languages and (language or language_of(path)) not in self.languages:
            return False
        return not self.globs or self._matches(path.removeprefix(self.folder))

    @property
    def reach(self) -> str:
        kinds = ", ".join([*self.languages, *self.globs])
        if kinds and self.folder:
            return f"{kinds} in {self.folder}"
        return kinds or self.folder or "every file"


class Policies(Struct):
    usable: list[Policy] = []
    problems: list[str] = []


def load_policies(files: Files) -> Policies:
    policies: list[Policy] = []
    problems: list[str] = []
    for path, origin, folder in _policy_files(files):
        text = files.text(path)
        if not text:
            continue
        try:
            policy = _read(path, origin, folder, canonical(text))
            if policy:
                policies += _with_imports(policy, files)
        except BadInput as error:
            problems.append(str(error))
    return Policies(_distinct(policies), problems)


def _policy_files(files: Files) -> Iterator[tuple[str, Origin, str]]:
    """Each one's path and origin, and the folder that it governs."""
    for path in files.paths:
        if not path.endswith((".md", ".mdc")):
            continue
        for origin, place in _PLACES.items():
            match = place.fullmatch(path)
            if match:
                yield path, origin, match[1]


def _distinct(policies: list[Policy]) -> list[Policy]:
    """CLAUDE.md is often a link to AGENTS.md, or imports it."""
    first_seen: dict[tuple[str, Scope, str], Policy] = {}
    for policy in policies:
        first_seen.setdefault((policy.text, policy.scope, policy.reach), policy)
    return list(first_seen.values())


def from_lessons(lessons: list[Lesson]) -> Iterator[Policy]:
    """A mistake that no regex can find goes to the reviewer, and so does what to do instead."""
    for lesson in lessons:
        policy = Policy(lesson.name, "lesson", "", "auto-attach")
        if not lesson.applies_to(""):
            policy.languages = lesson.language_names
        if lesson.pattern.type == "semantic":
            text = f"Avoid: {lesson.title}. {lesson.pattern.description}"
            if lesson.fix:
                text += f" Fix: {lesson.fix}"
            yield replace(policy, text=squeeze(text), advisory=False)
        alternative = lesson.positive_alternative.strip()
        if alternative:
            yield replace(policy, name=f"{lesson.name}-instead", text=alternative)


def _read(path: str, origin: Origin, folder: str, text: str) -> Policy | None:
    """None for a mere note, and for a file that is not meant for reviewers."""
    whole_folder: Scope = "auto-attach" if folder else "always"
    policy = Policy(path, origin, _body(text), whole_folder, folder=folder)
    if origin == "agents" or path.endswith("/copilot-instructions.md"):
        return policy
    yaml, _ = split_front_matter(text)
    if origin == "policy" and yaml is None:
        return None
    header = parse_header(yaml or "", path)
    if "code-review" in header.excluded_agents:
        return None
    _apply_header(policy, header)
    return policy


def _apply_header(policy: Policy, header: Header) -> None:
    globs = globs_of(header, policy.origin, policy.name)
    scope = scope_of(header, policy.origin, bool(globs), policy.name)
    if scope != "always":
        policy.scope = scope
        policy.globs = globs
    policy.last_reviewed = header.last_reviewed


def _with_imports(policy: Policy, files: Files) -> list[Policy]:
    """The policy and the files that it imports. One that holds only imports is left out."""
    found = [policy]
    if policy.origin in ("agents", "claude"):
        found += _imported(policy, files)
    return [part for part in found if _IMPORT.sub("", part.text).strip()]


def _imported(policy: Policy, files: Files) -> Iterator[Policy]:
    """Nearest first, and each file once."""
    depths = {policy.name: 0}
    importers = [policy]
    while importers:
        importer = importers.pop(0)
        if depths[importer.name] >= _DEEPEST_IMPORT:
            return
        for written in _imports_in(importer.text):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(importer.name), written))
            if path in depths or path not in files.paths:
                continue
            depths[path] = depths[importer.name] + 1
            imported = replace(policy, name=path, text=_body(canonical(files.text(path) or "")))
            importers.append(imported)
            yield imported


def _imports_in(text: str) -> Iterator[str]:
    """An `@path` in a fence or a code span is only an example."""
    if "@" not in text:
        return
    for block in scan(text, hide_nothing=True).blocks:
        if block.kind != "fence":
            for line in block.lines:
                yield from _IMPORT.findall(CODE_SPAN.sub("", line))


def _body(text: str) -> str:
    """Without front matter, and without the block that `rules --export` wrote."""
    _, body_start = split_front_matter(text)
    return without_block(text[body_start:], "rules").strip()
