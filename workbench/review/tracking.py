"""Follow findings from round to round, so that running again washes none away."""

from msgspec.structs import replace

from workbench.domain.findings import Finding
from workbench.models.choose import RULES
from workbench.review.bundle import Bundle
from workbench.review.evidence import cited_code_changed
from workbench.review.merge import match_earlier
from workbench.store.events import Completed, Opened
from workbench.store.state import State
from workbench.text import digest

_SHORTEST_ID = 4


def unfinished_findings(state: State, current: Opened, bundle: Bundle) -> list[Finding]:
    """What reviewers found in rounds that were abandoned since the last complete one."""
    found: list[Finding] = []
    for earlier in reversed(state.rounds.values()):
        if earlier.completed:
            break
        if earlier.opened.round != current.round and earlier.opened.scope == current.scope:
            for report in earlier.reports.values():
                found += report.findings
    return [finding for finding in found if not cited_code_changed(finding, bundle)]


def conclude(state: State, opened: Opened, found: list[Finding], bundle: Bundle) -> Completed:
    """Give each finding its lasting ID, and tell which of the earlier ones are fixed."""
    earlier = [each.finding for each in state.findings.values() if each.scope == opened.scope]
    matches = match_earlier(found, earlier)
    taken = set(state.findings)
    findings = []
    for index, finding in enumerate(found):
        if index in matches:
            findings.append(_recurrence(finding, earlier[matches[index]]))
        else:
            new_id = _new_id(opened.round, index, taken)
            taken.add(new_id)
            findings.append(replace(finding, id=new_id))
    seen_again = set(matches.values())
    unseen = [finding for index, finding in enumerate(earlier) if index not in seen_again]
    fixed = [finding.id for finding in unseen if _is_fixed(finding, opened, bundle)]
    return Completed(opened.round, findings, fixed)


def _is_fixed(unseen: Finding, opened: Opened, bundle: Bundle) -> bool:
    """That no model reported it again is not enough."""
    if not unseen.is_standing:
        return False
    if cited_code_changed(unseen, bundle):
        return True
    # The same rules, run again, are proof in a way that another opinion is not.
    rules_ran = any(not seat.is_model for seat in opened.seats) and not opened.partial
    return rules_ran and all(source.model == RULES for source in unseen.sources)


def _new_id(round_name: str, index: int, taken: set[str]) -> str:
    """Not a counter: two branches that each find something must still merge."""
    full = digest(f"{round_name}:{index}")
    candidates = (f"F-{full[:size]}" for size in range(_SHORTEST_ID, len(full)))
    return next(name for name in candidates if name not in taken)


def _recurrence(new: Finding, old: Finding) -> Finding:
    """A new report cannot soften a finding that counts, nor undo a dismissal unless it is worse."""
    is_worse = new.is_worse_than(old)
    again = replace(new, id=old.id, advisory=new.advisory and old.advisory)
    if old.counts:
        if new.status != "open":
            return old
        severity = new.severity if is_worse else old.severity
        return replace(again, status=old.status, severity=severity)
    if is_worse:
        return again
    if old.status == "dismissed":
        return replace(again, status="dismissed", severity=old.severity, reason=old.reason)
    if old.status == new.status == "unsubstantiated":
        return replace(again, severity=old.severity)
    return again
