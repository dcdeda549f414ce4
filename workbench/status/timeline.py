"""A ledger's events, one line each."""

import time
from collections import Counter

from msgspec import Struct

from workbench.store import events as ev
from workbench.store.ledger import Ledger
from workbench.text import counted, listed, shorten, squeeze


class Moment(Struct):
    at: str
    type: str
    text: str


def timeline(ledger: Ledger) -> list[Moment]:
    return [
        Moment(
            time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(entry.at // 10**6)),
            _type_of(entry.event),
            _of_contract(entry.event) or _of_review(entry.event),
        )
        for _, entry in ledger.chain
    ]


def _type_of(event: ev.AnyEvent) -> str:
    return event.step if isinstance(event, ev.Ran) else type(event).__name__.lower()


def _of_run(ran: ev.Ran) -> str:
    counts = Counter(result.outcome for result in ran.results)
    tally = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
    if ran.at:
        return f"{tally} retroactively at {ran.at[:8]}"
    if ran.rewrote:
        return f"{tally} on {ran.tree[:8]}; void, {listed(ran.rewrote)} changed"
    remarks = [f"{tally} on {ran.tree[:8]}"]
    for result in ran.results:
        if result.crossing and result.crossing.weakened:
            remarks.append(f"{result.id} weakened")
        elif result.crossing and result.crossing.hollow:
            remarks.append(f"{result.id} hollow")
    return "; ".join(remarks)


def _because(reason: str) -> str:
    return f": {shorten(squeeze(reason), 120)}" if reason else ""


def _of_contract(event: ev.AnyEvent) -> str:
    match event:
        case ev.Ran():
            return _of_run(event)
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
        case ev.Reverted(undone=True):
            return f"{listed(event.paths)} (undone)"
        case ev.Reverted():
            return listed(event.paths)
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
        case ev.Answered(approved=True):
            return f"approved by {event.by}"
        case ev.Answered():
            return f"changes requested by {event.by}"
        case ev.Continued():
            return f"by {event.by}"
        case ev.Revealed():
            return f"{event.verdict} ({event.scope}) on {event.tree[:8]}"
    return ""
