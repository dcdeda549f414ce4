"""A person's word on findings and rounds."""

from workbench.contract.workspace import Workspace
from workbench.domain.findings import Finding, Status
from workbench.errors import BadInput
from workbench.store.events import Continued, Triaged
from workbench.store.state import Tracked


def find(work: Workspace, name: str) -> Tracked:
    if (tracked := work.state.findings.get("F-" + name.lower().removeprefix("f-"))) is None:
        raise BadInput(f"{work.path} has no finding {name}. `workbench findings` lists them.")
    return tracked


def triage(work: Workspace, name: str, status: Status, reason: str = "") -> Finding:
    key = (tracked := find(work, name)).finding.id
    if status == "dismissed" and not reason.strip():
        raise BadInput("Dismissing a finding needs a reason. Pass --reason TEXT.")
    revealed = any(r.revealed for r in work.state.rounds.values() if r.number >= tracked.rounds[0])
    severity = tracked.finding.severity
    work.record(Triaged(key, status, severity, work.repo.person, reason.strip(), revealed))
    return work.state.findings[key].finding


def go_on(work: Workspace) -> None:
    work.record(Continued(work.repo.person))
