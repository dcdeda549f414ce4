"""A person's word on findings and rounds."""

from workbench.domain.findings import Finding, Status
from workbench.errors import BadInput
from workbench.store.events import Continued, Triaged
from workbench.store.ledger import Ledger
from workbench.store.review_history import Tracked
from workbench.store.state import State


def find_finding(ledger: Ledger, name: str) -> Tracked:
    tracked = ledger.state.findings.get("F-" + name.lower().removeprefix("f-"))
    if tracked is None:
        raise BadInput(f"{ledger.subject} has no finding {name}. `workbench findings` lists them.")
    return tracked


def triage(ledger: Ledger, name: str, status: Status, reason: str = "") -> Finding:
    tracked = find_finding(ledger, name)
    finding = tracked.finding
    if status == "dismissed" and not reason.strip():
        raise BadInput("Dismissing a finding needs a reason. Pass --reason TEXT.")
    triaged = Triaged(
        finding=finding.id,
        status=status,
        severity=finding.severity,
        by=ledger.repo.person,
        reason=reason.strip(),
        after_reveal=_gate_was_seen_since(tracked.rounds[0], ledger.state),
    )
    ledger.record(triaged)
    return ledger.state.findings[finding.id].finding


def go_on(ledger: Ledger) -> None:
    ledger.record(Continued(ledger.repo.person))


def _gate_was_seen_since(round_number: int, state: State) -> bool:
    return any(each.revealed for each in state.rounds.values() if each.number >= round_number)
