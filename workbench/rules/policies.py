"""Conventions, from our own policy files and from those that other tools read."""

import datetime
import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from workbench.blocks import without_block
from workbench.errors import BadInput
from workbench.files import parse_yaml, split_front_matter
from workbench.git.trees import Files
from workbench.markdown import CODE_SPAN, scan
from workbench.patterns import glob_matcher
from workbench.rules.languages import language_of
from workbench.rules.lessons import Lesson
from workbench.text import canonical, squeeze

Scope = Literal["always", "auto-attach", "on-demand"]
Origin = Literal["policy", "agents", "cursor", "github", "claude", "lesson"]

_PLACES: dict[Origin, re.Pattern[str]] = {
    "policy": re.compile(r"()policies/.+\.md"),
    "agents": re.compile(r"((?:.+/)??)(?:AGENTS\.md|(?:\.claude/)?CLAUDE\.md)"),
    "cursor": re.compile(r"((?:.+/)?)\.cursor/rules/.+\.mdc"),
    "github": re.compile(r"()\.github/(?:instructions/.+\.|copilot-)instructions\.md"),
    "claude": re.compile(r"((?:.+/)?)\.claude/rules/.+\.md"),
}
# Cursor writes `globs: *.ts, *.tsx` and any description bare, and neither need be valid YAML.
_BARE_VALUE = re.compile(
    r"(?m)^((?:globs|applyTo|paths):|[ \t]*-)[ \t]+([^\s\[|>'\"#].*?)(?:\s+#.*)?$"
)
_PROSE_VALUE = re.compile(r"(?m)^(description|name|title):.*")
_IMPORT = re.compile(r"(?<!\S)@([^\s@]*[^\s@.,;:!?)])")
_DEEPEST_IMPORT = 5
_MOST_GLOBS = 1000


class Header(
    Struct, rename={"always": "alwaysApply", "apply_to": "applyTo", "skip": "excludeAgent"}
):
    scope: str = ""
    globs: list[str] | str = ""
    paths: list[str] | str = ""
    apply_to: list[str] | str = ""
    always: bool = False
    skip: list[str] | str = ""
    last_reviewed: datetime.date | None = None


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
        where = ", ".join([*self.languages, *self.globs])
        return " in ".join(filter(None, [where, self.folder])) or "every file"


class Policies(Struct):
    usable: list[Policy] = []
    problems: list[str] = []


def load_policies(files: Files) -> Policies:
    found = Policies()
    for path in [path for path in files.paths if path.endswith((".md", ".mdc"))]:
        for origin, place in _PLACES.items():
            if (match := place.fullmatch(path)) and (text := files.text(path)):
                try:
                    policy = _read(path, origin, match[1], canonical(text))
                    found.usable += _with_imports(policy, files) if policy else ()
                except BadInput as error:
                    found.problems.append(str(error))
    # CLAUDE.md is often a link to AGENTS.md, or imports it.
    distinct: dict[object, Policy] = {}
    for policy in found.usable:
        if policy.text.strip():
            distinct.setdefault((policy.text, policy.scope, policy.reach), policy)
    return Policies(list(distinct.values()), found.problems)


def from_lessons(lessons: list[Lesson]) -> Iterator[Policy]:
    """What a pattern cannot see, a reviewer is asked to; and what to do instead is a policy."""
    for each in lessons:
        languages = [] if each.applies_to("") else each.language_names
        rule = Policy(each.name, "lesson", "", "auto-attach", languages=languages)
        if each.pattern.type == "semantic":
            parts = (
                f"Avoid: {each.title}.",
                each.pattern.description,
                each.fix and f"Fix: {each.fix}",
            )
            yield replace(rule, text=squeeze(" ".join(parts)), advisory=False)
        if each.positive_alternative.strip():
            yield replace(rule, name=f"{each.name}-instead", text=each.positive_alternative.strip())


def _read(path: str, origin: Origin, folder: str, text: str) -> Policy | None:
    yaml, start = split_front_matter(text)
    body = without_block(text[start:], "rules").strip()
    if origin == "agents" or path.endswith("/copilot-instructions.md"):
        return Policy(path, origin, body, "auto-attach" if folder else "always", folder=folder)
    if origin == "policy" and yaml is None:
        return None
    quoted = _BARE_VALUE.sub(
        lambda m: f"{m[1]} {_quoted(m[2])}", _PROSE_VALUE.sub(r"\1: ''", yaml or "")
    )
    header = parse_yaml(quoted, Header, path)
    if "code-review" in header.skip:
        return None
    globs = _globs(header.globs or header.apply_to or header.paths, origin, path)
    glob_matcher(globs)
    scope = _scope(header, origin, bool(globs), path)
    if scope == "always":
        scope, globs = "auto-attach" if folder else "always", []
    return Policy(path, origin, body, scope, globs, folder, last_reviewed=header.last_reviewed)


def _quoted(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def _scope(header: Header, origin: Origin, has_globs: bool, path: str) -> Scope:
    written = re.sub(r"[\s_]+", "-", header.scope.strip().lower()) if origin == "policy" else ""
    if written == "always" or header.always:
        return "always"
    if written == "on-demand":
        return "on-demand"
    if written not in ("", "auto-attach"):
        raise BadInput(
            f"{path}: unknown scope '{written}'. Write always, auto-attach or on-demand."
        )
    if written and not has_globs:
        raise BadInput(f"{path}: an auto-attach policy needs globs. Add some.")
    if has_globs:
        return "auto-attach"
    return "on-demand" if origin in ("cursor", "github") else "always"


def _globs(written: list[str] | str, origin: Origin, path: str) -> list[str]:
    joined = written if isinstance(written, str) else ",".join(written)
    waiting = [glob.strip(" '\"") for glob in re.findall(r"(?:\{[^{}]*\}|[^,\n])+", joined)]
    globs: list[str] = []
    while waiting:
        if len(waiting) + len(globs) > _MOST_GLOBS:
            raise BadInput(f"{path}: its globs spell out to over {_MOST_GLOBS}. Use fewer braces.")
        if braces := re.search(r"\{([^{}]*)\}", glob := waiting.pop(0)):
            waiting[:0] = (glob.replace(braces[0], one.strip(), 1) for one in braces[1].split(","))
        elif glob:
            # To GitHub and Claude Code, `*.py` means only the top folder.
            top_only = origin in ("github", "claude") and "/" not in glob and "**" not in glob
            globs.append(f"/{glob}" if top_only else glob)
    return globs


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
