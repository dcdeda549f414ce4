"""The body of a pull request."""

import re

from workbench.exports import TEXT_MARKER
from workbench.marks import MARKS
from workbench.reports.dossier import Dossier
from workbench.text import squeeze

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#]|^[-+]|(?<=^\d)[.)]")


def _text(text: str) -> str:
    """Only text: no markup, no link, and nobody is mentioned."""
    escaped = _MARKUP.sub(r"\\\g<0>", squeeze(text))
    return re.sub(r"@(?=\w)|(?<=\\)#(?=\d)|:(?=//)", r"\g<0>&#8203;", escaped)


def _code(text: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`*", text))) + 1)
    pad = " " * ("`" in text)
    return text and f"{ticks}{pad}{squeeze(text)}{pad}{ticks}".replace("|", r"\|")


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"### {title}", "\n".join(lines)] if lines else []


def render(dossier: Dossier) -> str:
    gate = dossier.gate
    contract = ["| ID | Criterion | Check | Verdict | Evidence |", "|---|---|---|---|---|"] + [
        f"| {_text(row.id)} | {_text(row.text)} | {_code(row.command)} "
        f"| {MARKS[row.verdict][0]} {row.verdict} | {_text(row.why)} |"
        for row in dossier.rows
    ]
    findings = [
        f"- **{f.severity}** · {f.status}{' after the reveal' * each.after_reveal} · "
        f"{_text(f.place)}: {_text(f.claim)}" + f" Why: {_text(f.reason)}" * bool(f.reason)
        for each in dossier.findings
        for f in [each.finding]
    ]
    rules = [
        f"- {'✗' if rule.reasons else '✓'} {_text('. '.join([rule.name, *rule.reasons]))}"
        for rule in gate.rules
    ]
    blocks = [
        f"{TEXT_MARKER}\n## {_text(dossier.title)}",
        f"**Gate: {gate.verdict}** ({gate.scope}). {dossier.summary}",
        *_section("Contract", contract if dossier.rows else []),
        *(f"> {_text(each)}" for each in dossier.objections),
        *_section("Changes to the terms", [f"- {_text(each)}" for each in dossier.changes]),
        *_section("Findings and notes", findings),
        *_section("Auto-decided", [f"- {_text(a)} ({_text(b)})" for a, b in dossier.decisions]),
        *_section("Gate", rules),
        *_section("Provenance", [f"- {k}: {_text(v)}" for k, v in dossier.provenance.items()]),
    ]
    return "\n\n".join(blocks)
