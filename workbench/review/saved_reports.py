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
    return [_as_finding(saved, report.reviewer, path) for saved in report.findings]


def _as_finding(saved: _Finding, reviewer: str, report_path: Path) -> Finding:
    severity = read_severity(saved.severity or "major")
    if severity is None:
        raise BadInput(
            f"{report_path}: finding {saved.id} has the severity '{saved.severity}'. "
            "Write critical, major or minor."
        )
    return Finding(
        id=f"{reviewer}/{saved.id}",
        claim=saved.claim,
        severity=severity,
        lens=saved.lens or "",
        path=saved.path or "",
        line=saved.line or 0,
        quote=saved.quote or "",
        fix=saved.fix or "",
        sources=[Source(reviewer, str(saved.id), claim=saved.claim)],
    )
