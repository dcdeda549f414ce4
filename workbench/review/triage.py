"""A person's word on findings and rounds."""

from workbench.contract.workspace import Workspace
from workbench.errors import BadInput
from workbench.store.events import Continued, Finding, Status, Triaged


def triage(work: Workspace, name: str, status: Status, reason: str = "") -> Finding:
    key = "F-" + name.lower().removeprefix("f-")
    if key not in work.state.findings:
        raise BadInput(f"{work.path} has no finding {name}. `workbench findings` lists them.")
    if status == "dismissed" and not reason.strip():
        raise BadInput("Dismissing a finding needs a reason. Pass --reason TEXT.")
    tracked = work.state.findings[key]
    revealed = any(r.revealed for r in work.state.rounds.values() if r.number >= tracked.rounds[0])
    severity = tracked.finding.severity
    work.record(Triaged(key, status, severity, work.repo.person, reason.strip(), revealed))
    return work.state.findings[key].finding


def go_on(work: Workspace) -> None:
    work.record(Continued(work.repo.person))
