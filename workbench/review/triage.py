"""A person's word on findings and rounds."""

from workbench.domain.findings import Finding, Status
from workbench.errors import BadInput
from workbench.store.events import Continued, Triaged
from workbench.store.ledger import Ledger
from workbench.store.review_history import Tracked


def find_finding(ledger: Ledger, name: str) -> Tracked:
    if (tracked := ledger.state.findings.get("F-" + name.lower().removeprefix("f-"))) is None:
        raise BadInput(f"{ledger.subject} has no finding {name}. `workbench findings` lists them.")
    return tracked


def triage(ledger: Ledger, name: str, status: Status, reason: str = "") -> Finding:
    key = (tracked := find_finding(ledger, name)).finding.id
    if status == "dismissed" and not reason.strip():
        raise BadInput("Dismissing a finding needs a reason. Pass --reason TEXT.")
    revealed = any(
        r.revealed for r in ledger.state.rounds.values() if r.number >= tracked.rounds[0]
    )
    severity = tracked.finding.severity
    ledger.record(Triaged(key, status, severity, ledger.repo.person, reason.strip(), revealed))
    return ledger.state.findings[key].finding


def go_on(ledger: Ledger) -> None:
    ledger.record(Continued(ledger.repo.person))
