"""The open feedback, as Markdown that an agent can act on. It holds nothing of the gate."""

import re

from workbench.domain.findings import Finding
from workbench.plan.auto_choices import auto_decided
from workbench.plan.model import Plan
from workbench.review.listing import current_findings
from workbench.review.notes import Placed, place_notes
from workbench.store.secrets import redact
from workbench.store.state import State
from workbench.work.model import Work


def feedback(work: Work) -> str:
    return feedback_page(work, feedback_items(work) or ["Nothing is open."])


def feedback_page(work: Work, items: list[str]) -> str:
    subject = work.plan.path if work.plan else work.repo.branch
    return redact("\n\n".join([f"# Feedback on {subject}", *items]))


def feedback_items(work: Work) -> list[str]:
    notes = [placed for placed in place_notes(work.ledger) if placed.note.status == "open"]
    findings = [listed.finding for listed in current_findings(work.state)]
    items = [_note_item(placed) for placed in notes]
    items += [_finding_item(finding) for finding in findings if finding.counts]
    if work.plan:
        items += _overruled_choices(work.plan, work.state)
    return items


def _note_item(placed: Placed) -> str:
    note = placed.note
    remarks: list[str] = [note.severity]
    if note.removed:
        remarks.append("on removed lines")
    if placed.gone:
        remarks.append("this text has since changed")
    parts = [f"## {_place_of(placed)} ({', '.join(remarks)})"]
    if note.quote:
        parts.append(_fenced(note.quote))
    if note.text:
        parts.append(note.text)
    if note.suggestion is not None:
        parts += ["Replace it with:", _fenced(note.suggestion, "suggestion")]
    return "\n\n".join(parts)


def _place_of(placed: Placed) -> str:
    path = placed.note.path
    if not placed.line:
        return path or "The whole change"
    last = placed.line + placed.note.quote.count("\n")
    if last == placed.line:
        return f"{path}:{placed.line}"
    return f"{path}:{placed.line}-{last}"


def _finding_item(finding: Finding) -> str:
    parts = [f"## {finding.place} ({finding.severity}, {finding.id})"]
    if finding.quote:
        parts.append(_fenced(finding.quote))
    parts += finding.wordings
    if finding.fix:
        parts.append(f"Fix: {finding.fix}")
    return "\n\n".join(parts)


def _overruled_choices(plan: Plan, state: State) -> list[str]:
    items = []
    for choice in auto_decided(plan):
        answer = state.choices.get(choice.id)
        if answer and answer.instead:
            heading = f"## {plan.path}:{choice.line} (decision)"
            items.append(f"{heading}\n\n{_fenced(choice.text)}\n\nInstead: {answer.instead}")
    return items


def _fenced(text: str, language: str = "") -> str:
    """The fence is longer than any run of backticks in the text."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}{language}\n{text}\n{fence}"
