"""The open feedback, as Markdown that an agent can act on. It holds nothing of the gate."""

import re

from workbench.domain.findings import Finding
from workbench.plan.auto_choices import auto_decided
from workbench.review.listing import current_findings
from workbench.review.notes import Placed, place_notes
from workbench.store.secrets import redact
from workbench.work.model import Work


def feedback_items(work: Work) -> list[str]:
    items = [_note(each) for each in place_notes(work.ledger) if each.note.status == "open"]
    items += [
        _finding(each.finding) for each in current_findings(work.state) if each.finding.counts
    ]
    if work.plan is None:
        return items
    for decision in auto_decided(work.plan):
        if (decided := work.state.choices.get(decision.id)) and decided.instead:
            heading = f"## {work.plan.path}:{decision.line} (decision)"
            items.append(f"{heading}\n\n{fenced(decision.text)}\n\nInstead: {decided.instead}")
    return items


def feedback(work: Work) -> str:
    items = feedback_items(work) or ["Nothing is open."]
    subject = work.plan.path if work.plan else work.repo.branch
    return redact("\n\n".join([f"# Feedback on {subject}", *items]))


def fenced(text: str, language: str = "") -> str:
    ticks = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{ticks}{language}\n{text}\n{ticks}"


def _note(placed: Placed) -> str:
    note = placed.note
    extra = note.quote.count("\n")
    lines = f":{placed.line}{f'-{placed.line + extra}' if extra else ''}" if placed.line else ""
    remarks: list[str] = [note.severity]
    remarks += ["on removed lines"] * note.removed + ["this text has since changed"] * placed.gone
    parts = [f"## {note.path}{lines} ({', '.join(remarks)})", note.quote and fenced(note.quote)]
    parts.append(note.text)
    if note.suggestion is not None:
        parts += ["Replace it with:", fenced(note.suggestion, "suggestion")]
    return "\n\n".join(filter(None, parts))


def _finding(finding: Finding) -> str:
    parts = [
        f"## {finding.place} ({finding.severity}, {finding.id})",
        finding.quote and fenced(finding.quote),
        *finding.wordings,
        finding.fix and f"Fix: {finding.fix}",
    ]
    return "\n\n".join(filter(None, parts))
