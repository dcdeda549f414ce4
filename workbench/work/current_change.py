"""The change that the working tree holds right now."""

from workbench.git.change import Change
from workbench.git.diff_base import branch_base, frozen_base
from workbench.git.working_tree import hash_working_tree
from workbench.store.ledger import Ledger


def current_change(ledger: Ledger, target: str | None) -> Change:
    """`target` is the branch that work lands on, if the settings name one."""
    base = current_base(ledger, target)
    return Change(ledger.repo, base, current_tree(ledger), tuple(ledger.plan_paths))


def current_base(ledger: Ledger, target: str | None) -> str:
    repo, state = ledger.repo, ledger.state
    if not state.has_plan:
        return branch_base(repo, target)
    if state.frozen is None:
        return repo.head or repo.empty_tree
    return frozen_base(repo, state.first_base, target)


def current_tree(ledger: Ledger) -> str:
    """The hash of "the current code": without the plan, and without what its checks made."""
    repo, state = ledger.repo, ledger.state
    start = repo.commit_of(state.first_base) if state.first_base else None
    return hash_working_tree(repo, ledger.plan_paths, state.checks.artifacts, start)
