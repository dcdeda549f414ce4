"""The findings and notes that there are to show, each with its history."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from workbench.domain.findings import Finding
from workbench.review.notes import as_finding, place_notes
from workbench.store.ledger import Ledger
from workbench.store.review_history import Round, Tracked
from workbench.store.state import State


class History(StrEnum):
    """The values are shown, and are public in JSON."""

    NEW = "new"
    RECURRING = "recurring"
    CARRIED = "carried"
    """Not seen in the latest round."""
    FIXED = "fixed"
    ROUND_NOT_COMPLETE = "round not complete"
    NOTE_IN_PLACE = ""
    NOTE_TEXT_GONE = "its text is gone"


class Listed(Struct):
    finding: Finding
    history: History
    after_reveal: bool = False


def current_findings(state: State) -> list[Listed]:
    """The findings of the current scope that still matter, or that the latest round touched."""
    rounds = state.complete_rounds
    if not rounds:
        return []
    shown = []
    for tracked in state.findings.values():
        history = _history(tracked, rounds[-1]) if tracked.scope == state.scope else None
        if history is not None:
            shown.append(Listed(tracked.finding, history, tracked.triaged_after_reveal))
    return _ranked(shown)


def findings_and_notes(ledger: Ledger) -> list[Listed]:
    shown = current_findings(ledger.state)
    for placed in place_notes(ledger):
        history = History.NOTE_TEXT_GONE if placed.gone else History.NOTE_IN_PLACE
        shown.append(Listed(replace(as_finding(placed.note), line=placed.line), history))
    return _ranked(shown)


def _history(tracked: Tracked, latest: Round) -> History | None:
    """None for a finding that no longer matters."""
    finding = tracked.finding
    if tracked.rounds[-1] == latest.number:
        return History.RECURRING if len(tracked.rounds) > 1 else History.NEW
    if latest.completed and finding.id in latest.completed.fixed:
        return History.FIXED
    if tracked.triage or finding.status == "open" or finding.needs_triage:
        return History.CARRIED
    return None


def _ranked(shown: list[Listed]) -> list[Listed]:
    return sorted(shown, key=lambda each: each.finding.rank)
