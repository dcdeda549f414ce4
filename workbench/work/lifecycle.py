"""Picking, closing and renaming a plan."""

from workbench.errors import BadInput
from workbench.store.events import Closed, Frozen, Moved
from workbench.store.ledger import PlanLedger
from workbench.work.active_plan import choose_plan, chosen_plan
from workbench.work.model import read_plan


def use(ledger: PlanLedger) -> None:
    if ledger.state.closed:
        raise BadInput(f"{ledger.plan} is closed. Reopen it with `workbench freeze --reason TEXT`.")
    choose_plan(ledger.repo, read_plan(ledger).path)


def close(ledger: PlanLedger, reason: str = "") -> None:
    if not ledger.state.events:
        raise BadInput(f"{ledger.plan} has no ledger, so there is nothing to close.")
    ledger.record(Closed(ledger.repo.person, reason))


def move(ledger: PlanLedger, new: str) -> None:
    """Move the file unless that is done already, and take the ledger along."""
    repo, old = ledger.repo, ledger.plan
    source, target = repo.root / old, repo.root / new
    if source.exists() == target.exists():
        state = "exist" if source.exists() else "are missing"
        raise BadInput(f"Both {old} and {new} {state}. Exactly one of them must exist.")
    other = PlanLedger(repo, new)
    nothing_left = not source.exists() and not ledger.state.events
    if nothing_left and old in other.state.former_paths:
        return
    if other.state.frozen and other.state.key_of_latest(Frozen) not in dict(ledger.chain):
        raise BadInput(f"{new} has a frozen ledger of its own. Choose another name.")
    if source.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
    ledger.record(Moved(old, new))
    if chosen_plan(repo) == old:
        choose_plan(repo, new)
    ledger.move_to(other)
