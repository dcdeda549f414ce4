"""Read a gate file."""

import math
import posixpath
import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from workbench.domain.findings import SEVERITIES, Axis, Severity, read_severity
from workbench.errors import BadInput
from workbench.files import parse_yaml, read_text, split_front_matter
from workbench.git.repository import Repository
from workbench.git.trees import texts_at
from workbench.store.config import CONFIG, RepositoryConfig
from workbench.store.gate_file import USUAL_PLACES, find_gate
from workbench.text import canonical

Count = Annotated[int, Meta(ge=0)]
Limits = dict[Severity, int | None]
_DEFAULT_NAME = "the default gate"
_DEFAULT_LIMITS: Limits = {"critical": 0, "major": 0}
_SETTING_IN_PROSE = re.compile(r"^(?:max|axes|model_reviewers|policies)\s*:", re.M)
_AXIS_GROUPS: list[list[Axis]] = [["spec"], ["standards"], ["spec", "standards"]]


class WrittenGate(Struct, forbid_unknown_fields=True):
    max: dict[str, Count | None] = {}
    axes: dict[Axis, dict[str, Count | None]] = {}
    model_reviewers: Count = 1
    policies: Literal["advisory", "enforced"] = "advisory"


class Gate(Struct):
    name: str
    max: Limits
    """None, or no entry, is no limit."""
    axes: dict[Axis, Limits]
    model_reviewers: int
    policies: Literal["advisory", "enforced"]
    prose: str


def load_gate(repo: Repository, config: RepositoryConfig) -> Gate:
    path = find_gate(repo, config)
    if path is None:
        return parse_gate("", _DEFAULT_NAME)
    name = str(path.relative_to(repo.root) if path.is_relative_to(repo.root) else path)
    return parse_gate(read_text(path, name), name)


def gate_at(repo: Repository, commit: str) -> Gate:
    """Wherever that commit's own settings put it."""
    settings = canonical(texts_at(repo, commit, [CONFIG]).get(CONFIG, ""))
    configured = parse_yaml(settings, RepositoryConfig, CONFIG).gate
    places = [posixpath.normpath(configured)] if configured else list(USUAL_PLACES)
    texts = texts_at(repo, commit, places)
    for place in places:
        if place in texts:
            return parse_gate(texts[place], place)
    return parse_gate("", _DEFAULT_NAME)


def parse_gate(text: str, name: str) -> Gate:
    text = canonical(text)
    yaml, body_start = split_front_matter(text)
    misplaced = _SETTING_IN_PROSE.search(text)
    if yaml is None and misplaced:
        line = text.count("\n", 0, misplaced.start()) + 1
        raise BadInput(f"{name}:{line}: rules belong at the very top, between two lines of ---.")
    written = parse_yaml(yaml or "", WrittenGate, name)
    return Gate(
        name=name,
        max=_DEFAULT_LIMITS | _limits(written.max, name),
        axes={axis: _limits(limits, name) for axis, limits in written.axes.items()},
        model_reviewers=written.model_reviewers,
        policies=written.policies,
        prose=text[body_start:].strip(),
    )


def _limits(written: dict[str, int | None], name: str) -> Limits:
    limits: Limits = {}
    for word, limit in written.items():
        severity = read_severity(word)
        if severity is None:
            raise BadInput(f"{name}: '{word}' is not a severity. Write critical, major or minor.")
        limits[severity] = limit
    return limits


def loosens(new: Gate, old: Gate) -> bool:
    """Whether anything that `old` blocks could pass `new`."""
    if new.model_reviewers < old.model_reviewers:
        return True
    if old.policies == "enforced" and new.policies == "advisory":
        return True
    return any(
        _most_allowed(new, severity, axes) > _most_allowed(old, severity, axes)
        for severity in SEVERITIES
        for axes in _AXIS_GROUPS
    )


def _most_allowed(gate: Gate, severity: Severity, axes: list[Axis]) -> float:
    """Each axis has its own limit, or else shares the general one."""
    limits = [gate.axes[axis][severity] for axis in axes if severity in gate.axes.get(axis, {})]
    if len(limits) < len(axes):
        limits.append(gate.max.get(severity))
    return sum(math.inf if limit is None else limit for limit in limits)
