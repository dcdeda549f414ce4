"""The steps that only a person may take on a contract."""

from workbench.contract.assess import term_hash
from workbench.contract.elevation import ELEVATED, Elevation
from workbench.contract.verify import hollow_message
from workbench.contract.workspace import Workspace
from workbench.errors import BadInput
from workbench.plan.auto_choices import AutoChoice, auto_decided
from workbench.store.events import Accepted, Decided, Signed
from workbench.store.gate_file import gate_hash
from workbench.text import listed


def sign(work: Workspace, name: str, note: str = "") -> None:
    work.require_contract()
    if name.lower() == ELEVATED:
        Elevation(work).sign(note)
        return
    [criterion] = work.select((name,))
    if criterion.command:
        raise BadInput(f"{criterion.id} has a check, so only a run can verify it. Run `verify`.")
    work.record(Signed(criterion.id, term_hash(criterion), work.tree, work.repo.person, note))


def awaiting_acceptance(work: Workspace) -> list[str]:
    waiting = list(work.state.unaccepted)
    if work.state.gates_seen - {gate_hash(work.repo, work.config)}:
        waiting.append("the gate changed after it was recorded")
    return waiting


def accept(work: Workspace, reason: str) -> list[str]:
    """Returns what was accepted."""
    if not reason.strip():
        raise BadInput("Accepting needs a reason. Pass --reason TEXT.")
    accepted = [*awaiting_acceptance(work), *(each.problem for each in work.damage)]
    if hollow_message(work) or work.state.retests:
        accepted.append(f"the tests of {listed(work.state.retests)} were never seen red")
    if accepted:
        gate, damage = gate_hash(work.repo, work.config), [each.key for each in work.damage]
        work.record(Accepted(reason, work.repo.person, gate, damage))
    return accepted


def decide(work: Workspace, name: str, instead: str = "") -> None:
    """Accept an auto-decided choice, or say what to do instead."""
    known = [decision.id for decision in auto_decided(work.plan)]
    if name not in known:
        choices = f"Choose from {listed(known, 12)}" if known else "It has no Auto-decided list"
        raise BadInput(f"{work.path} has no decision {name}. {choices}.")
    work.record(Decided(name, work.repo.person, instead))


def decision_state(work: Workspace, name: str) -> str:
    if (decided := work.state.decisions.get(name)) is None:
        return "undecided"
    return f"instead: {decided.instead}" if decided.instead else "accepted"


def undecided(work: Workspace) -> list[AutoChoice]:
    return [each for each in auto_decided(work.plan) if each.id not in work.state.decisions]
