"""What a reviewer hands in: its schema, and reading it."""

import msgspec
from msgspec import Struct

from workbench.domain.findings import SEVERITIES, Finding, read_severity
from workbench.domain.rounds import Probe
from workbench.models.protocol import Json, Tool, schema_object, schema_text
from workbench.review.lenses import Lens
from workbench.rules.policies import Policy
from workbench.text import listed

MOST_FINDINGS = 200


class _Finding(Struct):
    lens: str
    severity: str
    claim: str
    path: str | None = None
    line: int | None = None
    quote: str | None = None
    fix: str | None = None
    rule: str | int | None = None


class _Served(Struct):
    path: str
    criteria: list[str]


class _Review(Struct):
    findings: list[_Finding]
    probes: list[Probe] = []
    coverage: list[_Served] = []


class Submission(Struct):
    findings: list[Finding]
    probes: list[Probe]
    coverage: dict[str, list[str]] = {}


def review_tool(lenses: list[Lens]) -> Tool:
    lens = {"type": "string", "enum": [each.id for each in lenses]}
    finding = {
        "lens": lens,
        "severity": {"type": "string", "enum": list(SEVERITIES)},
        "claim": schema_text("What goes wrong, and when. Lead with the defect."),
        "path": schema_text("The file that the quote is from."),
        "line": {"type": "integer"},
        "quote": schema_text("The lines that show it, copied exactly."),
        "fix": schema_text("The smallest change that mends it."),
        "rule": schema_text("The name of the convention that is broken, if that is the finding."),
    }
    probe = {"lens": lens, "probe": schema_text("What you tried, and where.")}
    served = {
        "path": {"type": "string"},
        "criteria": {"type": "array", "items": {"type": "string"}},
    }
    lists: dict[str, Json] = {"findings": finding, "probes": probe, "coverage": served}
    properties = {
        key: {"type": "array", "items": schema_object(v, ("rule",))} for key, v in lists.items()
    }
    return Tool("submit_review", "Hand in the review.", schema_object(properties, ("coverage",)))


def objection(submitted: Json, lenses: list[Lens], owed: list[str]) -> str:
    try:
        review = msgspec.convert(submitted, _Review, strict=False)
    except msgspec.ValidationError as error:
        return f"{error}."
    if len(review.findings) > MOST_FINDINGS:
        return f"Report the {MOST_FINDINGS} findings that matter most."
    known = {lens.id for lens in lenses}
    for finding in review.findings:
        if finding.lens not in known or not read_severity(finding.severity):
            return "A finding has an unknown lens or severity."
        if not finding.claim.strip():
            return "A finding has no claim."
    covered = {each.lens for each in review.findings}
    covered |= {each.lens for each in review.probes if each.probe.strip()}
    if missing := [name for name in owed if name not in covered]:
        return f"These lenses have neither a finding nor a probe: {listed(missing, 30)}."
    return ""


def read_submission(submitted: Json, lenses: list[Lens], sent: list[Policy]) -> Submission:
    review = msgspec.convert(submitted, _Review, strict=False)
    axes = {lens.id: lens.axis for lens in lenses}
    advisory = {policy.name: policy.advisory for policy in sent}
    findings = [
        Finding(
            id=str(number),
            claim=each.claim.strip(),
            severity=read_severity(each.severity) or "major",
            lens=each.lens,
            axis=axes[each.lens],
            path=each.path or "",
            line=each.line or 0,
            quote=each.quote or "",
            fix=each.fix or "",
            rule=str(each.rule) if str(each.rule) in advisory else "",
            advisory=axes[each.lens] == "standards" and advisory.get(str(each.rule), False),
        )
        for number, each in enumerate(review.findings, 1)
    ]
    return Submission(
        findings, review.probes, {each.path: each.criteria for each in review.coverage}
    )
