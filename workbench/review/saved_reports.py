"""Reports that some reviewer, here or elsewhere, saved as JSON."""

from pathlib import Path

import msgspec
from msgspec import Struct

from workbench.domain.findings import Finding, Source, read_severity
from workbench.errors import BadInput
from workbench.files import read_text
from workbench.text import canonical


class _Finding(Struct):
    id: str | int
    claim: str
    severity: str | None = None
    lens: str | None = None
    path: str | None = None
    line: int | None = None
    quote: str | None = None
    fix: str | None = None


class _Report(Struct):
    reviewer: str
    findings: list[_Finding]


def read_report(path: Path) -> list[Finding]:
    try:
        text = canonical(read_text(path, str(path)))
        report = msgspec.json.decode(text, type=_Report, strict=False)
    except msgspec.DecodeError as error:
        raise BadInput(
            f'{path}: {error}. A report is {{"reviewer": NAME, "findings": [{{"id", "claim"}}]}}.'
        ) from error
    findings = []
    for each in report.findings:
        if (severity := read_severity(each.severity or "major")) is None:
            raise BadInput(
                f"{path}: finding {each.id} has the severity '{each.severity}'. "
                "Write critical, major or minor."
            )
        findings.append(
            Finding(
                id=f"{report.reviewer}/{each.id}",
                claim=each.claim,
                severity=severity,
                lens=each.lens or "",
                path=each.path or "",
                line=each.line or 0,
                quote=each.quote or "",
                fix=each.fix or "",
                sources=[Source(report.reviewer, str(each.id), claim=each.claim)],
            )
        )
    return findings
