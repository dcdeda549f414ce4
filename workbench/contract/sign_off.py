"""The steps that only a person may take on a contract."""

from workbench.contract.criterion_verdict import term_hash
from workbench.contract.elevation import ELEVATED, Elevation
from workbench.errors import BadInput
from workbench.plan.auto_choices import AutoChoice, auto_decided
from workbench.store.config import RepositoryConfig
from workbench.store.events import Decided, Signed
from workbench.store.gate_file import gate_hash
from workbench.store.ledger import Ledger
from workbench.store.state import State
from workbench.text import listed
from workbench.work.model import PlannedWork
from workbench.work.selection import select
from workbench.work.terms import require_contract


def sign(work: PlannedWork, name: str, note: str = "") -> None:
    require_contract(work.plan)
    if name.lower() == ELEVATED:
        Elevation(work).sign(note)
        return
    [criterion] = select(work, [name])
    if criterion.command:
        raise BadInput(f"{criterion.id} has a check, so only a run can verify it. Run `verify`.")
    term = term_hash(criterion)
    work.ledger.record(Signed(criterion.id, term, work.change.tree, work.repo.person, note))


def awaiting_acceptance(ledger: Ledger, config: RepositoryConfig) -> list[str]:
    return ledger.state.unaccepted(gate_hash(ledger.repo, config))


def decide(work: PlannedWork, name: str, instead: str = "") -> None:
    """Accept an auto-decided choice, or say what to do instead."""
    known = [choice.id for choice in auto_decided(work.plan)]
    if name not in known:
        advice = f"Choose from {listed(known, 12)}" if known else "It has no Auto-decided list"
        raise BadInput(f"{work.plan.path} has no decision {name}. {advice}.")
    work.ledger.record(Decided(name, work.repo.person, instead))


def describe_choice(state: State, name: str) -> str:
    """What a person has said of an auto-decided choice, in words to show."""
    decided = state.choices.get(name)
    if decided is None:
        return "undecided"
    return f"instead: {decided.instead}" if decided.instead else "accepted"


def undecided(work: PlannedWork) -> list[AutoChoice]:
    return [choice for choice in auto_decided(work.plan) if choice.id not in work.state.choices]
