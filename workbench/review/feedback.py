"""The open feedback, as Markdown that an agent can act on. It holds nothing of the gate."""

from collections.abc import Mapping

from workbench.contract.assess import assess
from workbench.contract.crossing_markdown import fenced, objection_sections
from workbench.contract.crossing_text import objections
from workbench.domain.crossing import Crossing
from workbench.domain.findings import Finding
from workbench.plan.auto_choices import auto_decided
from workbench.plan.model import Plan
from workbench.review.listing import current_findings
from workbench.review.notes import Placed, place_notes
from workbench.store.secrets import redact
from workbench.store.state import State
from workbench.work.model import PlannedWork, Work

_ROOM_FOR_TESTS = 20_000
_REMEDIES = {
    "weakened": "Put the test back as it was frozen, and mend the work until that test passes.",
    "hollow": "A check that passes at the base needs a test that fails without the work.",
}
_IF_MEANT = (
    "Then run `workbench verify`. If the change to the tests is meant, leave it, and say so and "
    "why: only a person runs `workbench accept`."
)


def feedback(work: Work) -> str:
    return feedback_page(work, feedback_items(work) or ["Nothing is open."])


def feedback_page(work: Work, items: list[str]) -> str:
    subject = work.plan.path if work.plan else work.repo.branch
    return redact("\n\n".join([f"# Feedback on {subject}", *items]))


def feedback_items(work: Work) -> list[str]:
    notes = [placed for placed in place_notes(work.ledger) if placed.note.status == "open"]
    findings = [listed.finding for listed in current_findings(work.state)]
    items = []
    if isinstance(work, PlannedWork) and work.state.frozen:
        items += bent_test_items(assess(work).crossings)
    items += [_note_item(placed) for placed in notes]
    items += [_finding_item(finding) for finding in findings if finding.counts]
    if work.plan:
        items += _overruled_choices(work.plan, work.state)
    return items


def bent_test_items(crossings: Mapping[str, Crossing], room: int = _ROOM_FOR_TESTS) -> list[str]:
    """The last one ends with what to do about them all."""
    found = objections(crossings)
    items = objection_sections(found, level=2, room=room)
    if items:
        remedies = dict.fromkeys(_REMEDIES[objection.verdict] for objection in found)
        items[-1] += f"\n\nFix: {' '.join(remedies)} {_IF_MEANT}"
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
        parts.append(fenced(note.quote))
    if note.text:
        parts.append(note.text)
    if note.suggestion is not None:
        parts += ["Replace it with:", fenced(note.suggestion, "suggestion")]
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
        parts.append(fenced(finding.quote))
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
            items.append(f"{heading}\n\n{fenced(choice.text)}\n\nInstead: {answer.instead}")
    return items
