"""Follow findings from round to round, so that running again washes none away."""

from msgspec import Struct
from msgspec.structs import replace

from workbench.contract.workspace import Workspace
from workbench.domain.findings import SEVERITIES, Finding
from workbench.models.choose import RULES
from workbench.review.bundle import Bundle
from workbench.review.evidence import cited_code_changed
from workbench.review.merge import match_earlier, rank
from workbench.review.notes import as_finding, place_notes
from workbench.store.events import Completed, Opened
from workbench.store.state import Round, State, Tracked
from workbench.text import digest, listed

STANDING = ("open", "confirmed", "unsubstantiated")
MOST_ROUNDS = 3


class Listed(Struct):
    finding: Finding
    history: str
    """new, recurring, carried (not seen in the latest round) or fixed."""
    after_reveal: bool = False


def unfinished_findings(state: State, current: Opened, bundle: Bundle) -> list[Finding]:
    """What reviewers found in rounds that were abandoned since the last complete one."""
    found: list[Finding] = []
    for earlier in reversed(state.rounds.values()):
        if earlier.completed:
            break
        if earlier.opened.round != current.round and earlier.opened.scope == current.scope:
            found += (each for report in earlier.reports.values() for each in report.findings)
    return [finding for finding in found if not cited_code_changed(finding, bundle)]


def conclude(state: State, opened: Opened, found: list[Finding], bundle: Bundle) -> Completed:
    earlier = [each for each in state.findings.values() if each.scope == opened.scope]
    matches = match_earlier(found, [each.finding for each in earlier])
    findings, taken = [], set(state.findings)
    for index, finding in enumerate(found):
        if index in matches:
            findings.append(_recurrence(finding, earlier[matches[index]]))
        else:
            findings.append(replace(finding, id=_new_id(opened.round, index, taken)))
    by_rules = any(seat.reviewer == RULES for seat in opened.seats) and not opened.partial
    fixed = [
        tracked.finding.id
        for index, tracked in enumerate(earlier)
        if index not in matches.values()
        and tracked.finding.status in STANDING
        and (
            cited_code_changed(tracked.finding, bundle)
            # The same rules, run again, are proof in a way that another opinion is not.
            or (by_rules and all(source.model == RULES for source in tracked.finding.sources))
        )
    ]
    return Completed(opened.round, findings, fixed)


def _new_id(round_name: str, index: int, taken: set[str]) -> str:
    """Not a counter: two branches that each find something must still merge."""
    full = digest(f"{round_name}:{index}")
    name = next(name for size in range(4, 64) if (name := f"F-{full[:size]}") not in taken)
    taken.add(name)
    return name


def _recurrence(new: Finding, tracked: Tracked) -> Finding:
    old = tracked.finding
    worse = SEVERITIES.index(new.severity) < SEVERITIES.index(old.severity)
    again = replace(new, id=old.id, advisory=new.advisory and old.advisory)
    if old.status in ("open", "confirmed"):
        if new.status != "open":
            return old
        return replace(again, status=old.status, severity=(new if worse else old).severity)
    if old.status == "dismissed" and not worse:
        return replace(again, status="dismissed", severity=old.severity, reason=old.reason)
    if old.status == "unsubstantiated" == new.status and not worse:
        return replace(again, severity=old.severity)
    return again


def current_findings(state: State) -> list[Listed]:
    """The findings of the current scope that still matter, or that the latest round touched."""
    rounds = [r for r in state.rounds.values() if r.completed and r.opened.scope == state.scope]
    if not rounds or rounds[-1].completed is None:
        return []
    shown = []
    for tracked in state.findings.values():
        finding = tracked.finding
        if tracked.scope != state.scope:
            continue
        if tracked.rounds[-1] == rounds[-1].number:
            history = "recurring" if len(tracked.rounds) > 1 else "new"
        elif finding.id in rounds[-1].completed.fixed:
            history = "fixed"
        elif tracked.triage or finding.status == "open" or needs_triage(finding):
            history = "carried"
        else:
            continue
        shown.append(Listed(finding, history, bool(tracked.triage and tracked.triage.after_reveal)))
    return sorted(shown, key=lambda each: rank(each.finding))


def findings_and_notes(work: Workspace) -> list[Listed]:
    notes = [
        Listed(replace(as_finding(each.note), line=each.line), "its text is gone" * each.gone)
        for each in place_notes(work)
    ]
    return sorted([*current_findings(work.state), *notes], key=lambda each: rank(each.finding))


def needs_triage(finding: Finding) -> bool:
    return (finding.status, finding.severity) == ("unsubstantiated", "critical")


def reason_to_stop(state: State, slice_name: str = "") -> str:
    """Why another round needs a person's word, if it does."""
    streak = [
        r for r in state.streak if (r.opened.scope, r.opened.slice) == (state.scope, slice_name)
    ]
    # Rounds with different packs on the same work are one look from several sides.
    looks = {(r.opened.tree, r.opened.plan, tuple(r.opened.packs)) for r in streak}
    extra_sides = len(looks) - len({look[:2] for look in looks})
    if len(streak) >= 2 and (twice := _serious(streak[-1], state) & _serious(streak[-2], state)):
        return f"{listed(sorted(twice))} came back in two rounds running"
    if len(streak) - extra_sides >= MOST_ROUNDS:
        return f"{len(streak)} rounds have gone by without a pass"
    return ""


def _serious(done: Round, state: State) -> set[str]:
    return {
        each.id
        for each in (done.completed.findings if done.completed else [])
        if each.severity != "minor"
        and state.findings[each.id].finding.status in ("open", "confirmed")
    }


def looks_too_clean(state: State) -> bool:
    """Three rounds running in which the same reviewers, asked the same way, found nothing."""
    last = [each for each in state.rounds.values() if each.completed][-MOST_ROUNDS:]
    setups = {tuple((seat.reviewer, seat.emphasis) for seat in each.opened.seats) for each in last}
    empty = all(each.completed and not each.completed.findings for each in last)
    return len(last) == MOST_ROUNDS and empty and len(setups) == 1
