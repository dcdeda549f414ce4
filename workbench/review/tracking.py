"""Follow findings from round to round, so that running again washes none away."""

from msgspec.structs import replace

from workbench.domain.findings import Finding
from workbench.models.choose import RULES
from workbench.review.bundle import Bundle
from workbench.review.evidence import cited_code_changed
from workbench.review.merge import match_earlier
from workbench.store.events import Completed, Opened
from workbench.store.review_history import Tracked
from workbench.store.state import State
from workbench.text import digest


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
        and tracked.finding.is_standing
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
    worse = new.is_worse_than(old)
    again = replace(new, id=old.id, advisory=new.advisory and old.advisory)
    if old.counts:
        if new.status != "open":
            return old
        return replace(again, status=old.status, severity=(new if worse else old).severity)
    if old.status == "dismissed" and not worse:
        return replace(again, status="dismissed", severity=old.severity, reason=old.reason)
    if old.status == "unsubstantiated" == new.status and not worse:
        return replace(again, severity=old.severity)
    return again
