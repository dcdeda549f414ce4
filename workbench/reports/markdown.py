"""The body of a pull request."""

import re

from workbench.contract.crossing_markdown import names_as_code, objection_sections
from workbench.contract.crossing_text import objections, tallies
from workbench.domain.blockers import Actor, Blocker
from workbench.domain.crossing import Crossing
from workbench.exports import TEXT_MARKER
from workbench.gate.conditions import Condition
from workbench.markdown import as_code
from workbench.marks import MARKS
from workbench.reports.dossier import Dossier, Row
from workbench.review.listing import Listed
from workbench.store.baselines import AcceptedTests
from workbench.text import squeeze

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#]|^[-+]|(?<=^\d)[.)]")
_MENTION_OR_LINK = re.compile(r"@(?=\w)|(?<=\\)#(?=\d)|:(?=//)")
# GitHub takes 65,536 characters for a body.
_ROOM_FOR_TESTS = 15_000
_MOST_NAMES = 20


def render(dossier: Dossier) -> str:
    gate = dossier.gate
    choices = [f"- {_text(choice.text)} ({_text(choice.answer)})" for choice in dossier.choices]
    facts = [f"- {name}: {_text(value)}" for name, value in dossier.provenance.items()]
    sections = {
        "Blockers": [_blocker(blocker) for blocker in dossier.blockers],
        "Contract": _table(dossier.rows),
        "Tests": _tests(dossier.crossings, _ROOM_FOR_TESTS),
        "Tests that a person accepted": _accepted(dossier.accepted),
        "Changes to the terms": [f"- {_text(change)}" for change in dossier.changes],
        "Findings and notes": [_finding(listed) for listed in dossier.findings],
        "Auto-decided": choices,
        "Gate": [_condition(condition) for condition in gate.conditions],
        "Provenance": facts,
    }
    blocks = [
        f"{TEXT_MARKER}\n## {_text(dossier.title)}",
        f"**Gate: {gate.verdict}** ({gate.scope}). {dossier.summary}",
    ]
    for title, lines in sections.items():
        if lines:
            blocks += [f"### {title}", "\n".join(lines)]
    return "\n\n".join(blocks)


def _blocker(blocker: Blocker) -> str:
    line = f"- {_text(blocker.message)}"
    if blocker.command:
        line += f" → {_code(blocker.command)}"
    if blocker.actor is Actor.PERSON:
        line += " (needs a person)"
    return line


def _table(rows: list[Row]) -> list[str]:
    if not rows:
        return []
    lines = ["| ID | Criterion | Check | Verdict | Evidence |", "|---|---|---|---|---|"]
    for row in rows:
        symbol, _ = MARKS[row.verdict]
        check = _code(row.command).replace("|", r"\|")
        cells = [_text(row.id), _text(row.text), check, f"{symbol} {row.verdict}", _text(row.why)]
        lines.append(f"| {' | '.join(cells)} |")
    return lines


def _tests(crossings: dict[str, Crossing], room: int) -> list[str]:
    lines = [
        f"- {tally.heading} ({tally.meaning}): {names_as_code(tally.names, _MOST_NAMES)}"
        for tally in tallies(crossings)
    ]
    for section in objection_sections(objections(crossings), level=4, room=room):
        lines += ["", section] if lines else [section]
    return lines


def _accepted(acceptances: list[AcceptedTests]) -> list[str]:
    lines = []
    for accepted in acceptances:
        lines += ["", f"**Accepted** by {_text(accepted.by)}: {_text(accepted.reason)}", ""]
        lines += _tests(accepted.crossings, _ROOM_FOR_TESTS // len(acceptances))
    return lines[1:]


def _finding(listed: Listed) -> str:
    finding = listed.finding
    status = f"{finding.status} after the reveal" if listed.after_reveal else finding.status
    line = f"- **{finding.severity}** · {status} · {_text(finding.place)}: {_text(finding.claim)}"
    if finding.reason:
        line += f" Why: {_text(finding.reason)}"
    return line


def _condition(condition: Condition) -> str:
    symbol = "✓" if condition.is_met else "✗"
    return f"- {symbol} {_text(condition.name)}"


def _text(text: str) -> str:
    """Only text: no markup, no link, and nobody is mentioned."""
    escaped = _MARKUP.sub(r"\\\g<0>", squeeze(text))
    return _MENTION_OR_LINK.sub(r"\g<0>&#8203;", escaped)


def _code(text: str) -> str:
    return as_code(squeeze(text)) if text else ""
