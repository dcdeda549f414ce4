"""A policy's front matter, in the spellings of each tool that has such files."""

import datetime
import re
from typing import Literal

from msgspec import Struct, field

from workbench.errors import BadInput
from workbench.files import parse_yaml
from workbench.patterns import glob_matcher

Scope = Literal["always", "auto-attach", "on-demand"]
Origin = Literal["policy", "agents", "cursor", "github", "claude", "lesson"]

# Cursor writes `globs: *.ts, *.tsx` and any description bare, and neither need be valid YAML.
_BARE_VALUE = re.compile(
    r"(?m)^((?:globs|applyTo|paths):|[ \t]*-)[ \t]+([^\s\[|>'\"#].*?)(?:\s+#.*)?$"
)
_PROSE_VALUE = re.compile(r"(?m)^(description|name|title):.*")
_ONE_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,\n])+")
_BRACES = re.compile(r"\{([^{}]*)\}")
_MOST_GLOBS = 1000


class Header(Struct):
    scope: str = ""
    globs: list[str] | str = ""
    paths: list[str] | str = ""
    apply_to: list[str] | str = field(default="", name="applyTo")
    always: bool = field(default=False, name="alwaysApply")
    excluded_agents: list[str] | str = field(default="", name="excludeAgent")
    last_reviewed: datetime.date | None = None


def parse_header(yaml: str, path: str) -> Header:
    without_prose = _PROSE_VALUE.sub(r"\1: ''", yaml)
    return parse_yaml(_BARE_VALUE.sub(_with_quotes, without_prose), Header, path)


def _with_quotes(bare: re.Match[str]) -> str:
    key, value = bare.groups()
    escaped = value.replace("'", "''")
    return f"{key} '{escaped}'"


def scope_of(header: Header, origin: Origin, has_globs: bool, path: str) -> Scope:
    written = ""
    if origin == "policy":
        written = re.sub(r"[\s_]+", "-", header.scope.strip().lower())
    if written == "always" or header.always:
        return "always"
    if written == "on-demand":
        return "on-demand"
    if written not in ("", "auto-attach"):
        raise BadInput(
            f"{path}: unknown scope '{written}'. Write always, auto-attach or on-demand."
        )
    if has_globs:
        return "auto-attach"
    if written == "auto-attach":
        raise BadInput(f"{path}: an auto-attach policy needs globs. Add some.")
    if origin in ("cursor", "github"):
        return "on-demand"
    return "always"


def globs_of(header: Header, origin: Origin, path: str) -> list[str]:
    """As .gitignore lines."""
    written = header.globs or header.apply_to or header.paths
    if isinstance(written, list):
        written = ",".join(written)
    globs = _expand_braces([glob.strip(" '\"") for glob in _ONE_GLOB.findall(written)], path)
    if origin in ("github", "claude"):
        globs = [_anchored(glob) for glob in globs]
    glob_matcher(globs)  # Raises BadInput now, while the fault can be laid on this file.
    return globs


def _expand_braces(written: list[str], path: str) -> list[str]:
    waiting = list(written)
    globs: list[str] = []
    while waiting:
        if len(waiting) + len(globs) > _MOST_GLOBS:
            raise BadInput(f"{path}: its globs spell out to over {_MOST_GLOBS}. Use fewer braces.")
        glob = waiting.pop(0)
        braces = _BRACES.search(glob)
        if braces:
            choices = braces[1].split(",")
            waiting = [glob.replace(braces[0], choice.strip(), 1) for choice in choices] + waiting
        elif glob:
            globs.append(glob)
    return globs


def _anchored(glob: str) -> str:
    """To GitHub and Claude Code, `*.py` means only the top folder."""
    if "/" in glob or "**" in glob:
        return glob
    return f"/{glob}"
