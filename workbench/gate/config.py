"""Read a gate file."""

import math
import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from workbench.domain.findings import SEVERITIES, Axis, Severity, read_severity
from workbench.errors import BadInput
from workbench.files import parse_yaml, split_front_matter
from workbench.text import canonical

Count = Annotated[int, Meta(ge=0)]
Limits = dict[Severity, int | None]
_DEFAULT_LIMITS: Limits = {"critical": 0, "major": 0}
_RULE_AS_PROSE = re.compile(r"^(?:max|axes|model_reviewers|policies)\s*:", re.M)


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
    policies: str
    prose: str


def parse_gate(text: str, name: str) -> Gate:
    text = canonical(text)
    yaml, body = split_front_matter(text)
    if yaml is None and (stray := _RULE_AS_PROSE.search(text)):
        line = text.count("\n", 0, stray.start()) + 1
        raise BadInput(f"{name}:{line}: rules belong at the very top, between two lines of ---.")
    written = parse_yaml(yaml or "", WrittenGate, name)
    return Gate(
        name,
        _DEFAULT_LIMITS | _limits(written.max, name),
        {axis: _limits(limits, name) for axis, limits in written.axes.items()},
        written.model_reviewers,
        written.policies,
        text[body:].strip(),
    )


def _limits(written: dict[str, int | None], name: str) -> Limits:
    limits: Limits = {}
    for word, limit in written.items():
        if (severity := read_severity(word)) is None:
            raise BadInput(f"{name}: '{word}' is not a severity. Write critical, major or minor.")
        limits[severity] = limit
    return limits


def loosens(new: Gate, old: Gate) -> bool:
    """Whether anything that `old` blocks could pass `new`."""

    def most(gate: Gate, severity: Severity, axes: tuple[Axis, ...]) -> float:
        own = [gate.axes[axis][severity] for axis in axes if severity in gate.axes.get(axis, {})]
        limits = own + [gate.max.get(severity)] * (len(own) < len(axes))
        return sum(math.inf if limit is None else limit for limit in limits)

    groups: list[tuple[Axis, ...]] = [("spec",), ("standards",), ("spec", "standards")]
    return (
        new.model_reviewers < old.model_reviewers
        or (old.policies, new.policies) == ("enforced", "advisory")
        or any(most(new, s, axes) > most(old, s, axes) for s in SEVERITIES for axes in groups)
    )
