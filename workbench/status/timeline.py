"""A ledger's events, one line each."""

import time
from collections import Counter

from msgspec import Struct

from workbench.contract.workspace import Workspace
from workbench.store import events as ev
from workbench.text import counted, listed, shorten, squeeze


class Moment(Struct):
    at: str
    type: str
    text: str


def timeline(work: Workspace) -> list[Moment]:
    return [
        Moment(
            time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(entry.at // 10**6)),
            getattr(entry.event, "step", type(entry.event).__name__.lower()),
            _of_contract(entry.event) or _of_review(entry.event),
        )
        for _, entry in work.ledger.chain
    ]


def _because(reason: str) -> str:
    return f": {shorten(squeeze(reason), 120)}" if reason else ""


def _of_contract(event: ev.AnyEvent) -> str:
    match event:
        case ev.Ran():
            tally = Counter(result.outcome for result in event.results)
            place = f"retroactively at {event.at[:8]}" if event.at else f"on {event.tree[:8]}"
            void = f"; void, {listed(event.rewrote)} changed" if event.rewrote else ""
            return f"{', '.join(f'{n} {outcome}' for outcome, n in tally.items())} {place}{void}"
        case ev.Guarded():
            return f"{listed(event.checks)} treated as guards"
        case ev.Frozen():
            terms = counted(len(event.contract.terms), "criterion", "criteria")
            return f"{event.hash[:6]}, {terms}{_because(event.reason)}"
        case ev.Pinned():
            return listed(event.files)
        case ev.Signed():
            return f"{event.id} by {event.by}{_because(event.note)}"
        case ev.Accepted() | ev.Closed():
            return f"by {event.by}{_because(event.reason)}"
        case ev.Decided():
            return f"{event.decision} by {event.by}{_because(event.instead) or ': accepted'}"
        case ev.Moved():
            return f"{event.old} → {event.new}"
        case ev.Reverted():
            return listed(event.paths) + (" (undone)" if event.undone else "")
    return ""


def _of_review(event: ev.AnyEvent) -> str:
    match event:
        case ev.Opened():
            reviewers = listed(dict.fromkeys(seat.reviewer for seat in event.seats))
            return f"{event.scope} review, {event.tier}, by {reviewers}"
        case ev.Reported():
            return f"{event.seat}: {event.error or counted(len(event.findings), 'finding')}"
        case ev.Completed():
            return f"{counted(len(event.findings), 'finding')}, {len(event.fixed)} fixed"
        case ev.Triaged():
            late = " after the reveal" if event.after_reveal else ""
            return f"{event.finding} {event.status} by {event.by}{late}{_because(event.reason)}"
        case ev.Noted():
            return f"{event.id} {event.status}, by {event.by}{_because(event.text)}"
        case ev.Answered():
            return f"{'approved' if event.approved else 'changes requested'} by {event.by}"
        case ev.Continued():
            return f"by {event.by}"
        case ev.Revealed():
            return f"{event.verdict} ({event.scope}) on {event.tree[:8]}"
    return ""
