"""Record that the gate was shown, and tell whether a recorded pass still holds."""

from workbench.contract.assess import Assessment
from workbench.contract.elevation import Elevation
from workbench.gate.verdict import Verdict, find_verdict
from workbench.git.file_changes import changes_between
from workbench.git.working_tree import is_stored_export, tree_without
from workbench.store.config import repository_config
from workbench.store.events import Revealed
from workbench.store.gate_file import gate_hash
from workbench.store.ledger import PlanLedger
from workbench.work.current_change import current_change
from workbench.work.model import PlannedWork, Work, read_plan


def reveal(work: Work, assessment: Assessment | None = None) -> Verdict:
    verdict = find_verdict(work, assessment=assessment)
    latest = work.state.latest_round
    if verdict.verdict == "sealed" or latest is None:
        return verdict
    revealed = Revealed(
        verdict=verdict.verdict,
        scope=verdict.scope,
        round=latest.opened.round,
        tree=work.change.tree,
        contract=work.state.frozen_hash,
        gate=gate_hash(work.repo, work.config),
    )
    if verdict.verdict == "pass":
        elevation = Elevation(work)
        if elevation.signature:
            revealed.signed_by = elevation.signature.by
            revealed.patches = elevation.patches
    if revealed != work.state.revealed:
        work.ledger.record(revealed)
    return verdict


def valid_receipt(work: Work, assessment: Assessment | None = None) -> Revealed | None:
    """The recorded pass, if nothing that it rests on has changed since."""
    receipt = work.state.receipt
    if receipt is None or receipt.contract != work.state.frozen_hash:
        return None
    if receipt.tree != work.change.tree or receipt.gate != gate_hash(work.repo, work.config):
        return None
    return receipt if find_verdict(work, assessment=assessment).verdict == "pass" else None


def has_receipt(ledger: PlanLedger, commit: str) -> bool:
    """Whether a commit holds just the code that passed, whatever has been edited since."""
    repo, receipt = ledger.repo, ledger.state.receipt
    if receipt is None or receipt.contract != ledger.state.frozen_hash:
        return False
    config = repository_config(repo)
    change = current_change(ledger, config.target)
    if change.tree == receipt.tree:
        work = PlannedWork(ledger, config, read_plan(ledger), change)
        if not valid_receipt(work):
            return False
    if repo.try_git("cat-file", "-e", receipt.tree) is None:
        return False
    differences = changes_between(repo, receipt.tree, tree_without(repo, commit, ledger.plan_paths))
    return all(is_stored_export(repo, file.after) for file in differences)
