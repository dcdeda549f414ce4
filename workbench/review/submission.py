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


def review_tool(lenses: list[Lens], with_coverage: bool) -> Tool:
    lens = {"type": "string", "enum": [lens.id for lens in lenses]}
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
    properties = {"findings": _array_of(finding, optional=("rule",)), "probes": _array_of(probe)}
    if with_coverage:
        properties["coverage"] = _array_of(served)
    schema = schema_object(properties, optional=("coverage",))
    return Tool("submit_review", "Hand in the review.", schema)


def _array_of(properties: Json, optional: tuple[str, ...] = ()) -> Json:
    return {"type": "array", "items": schema_object(properties, optional)}


def objection(submitted: Json, lenses: list[Lens], owed: list[str]) -> str:
    """What to tell the model if it must submit again. `owed` names its own lenses."""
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
    covered = {finding.lens for finding in review.findings}
    covered |= {probe.lens for probe in review.probes if probe.probe.strip()}
    missing = [name for name in owed if name not in covered]
    if missing:
        return f"These lenses have neither a finding nor a probe: {listed(missing, 30)}."
    return ""


def read_submission(submitted: Json, lenses: list[Lens], sent: list[Policy]) -> Submission:
    """A finding can cite only a policy that its reviewer was sent."""
    review = msgspec.convert(submitted, _Review, strict=False)
    axes = {lens.id: lens.axis for lens in lenses}
    policies = {policy.name: policy for policy in sent}
    findings = []
    for number, reported in enumerate(review.findings, 1):
        finding = Finding(
            id=str(number),
            claim=reported.claim.strip(),
            severity=read_severity(reported.severity) or "major",
            lens=reported.lens,
            axis=axes[reported.lens],
            path=reported.path or "",
            line=reported.line or 0,
            quote=reported.quote or "",
            fix=reported.fix or "",
        )
        policy = policies.get(str(reported.rule))
        if policy:
            finding.rule = policy.name
            finding.advisory = finding.axis == "standards" and policy.advisory
        findings.append(finding)
    coverage = {served.path: served.criteria for served in review.coverage}
    return Submission(findings, review.probes, coverage)
