"""Whether what is being pushed has a receipt."""

import os
import sys
from pathlib import Path

from workbench.gate.receipt import has_receipt
from workbench.git.repository import Repository
from workbench.hooks.checkout import Checkout, note_fired
from workbench.shell.calls import LONGEST_PARSED, calls_in
from workbench.shell.documents import without_documents
from workbench.store.ledger import PlanLedger
from workbench.work.active_plan import plan_at_hand


def after_command(line: str, cwd: str) -> str:
    for call in calls_in(without_documents(line)[-LONGEST_PARSED:], cwd):
        sends_nothing = {"--dry-run", "-n", "--delete", "-d"} & set(call.words)
        if call.words[:2] == ["git", "push"] and not sends_nothing:
            sources = [spec.lstrip("+").partition(":")[0] for spec in call.operands[2:]]
            return _without_receipt(Repository(Path(cwd)), sources or ["HEAD"])
    return ""


def before_push() -> str:
    """Git lists the refs on stdin; the pre-commit framework reads that, and names one."""
    repo = Repository(Path.cwd())
    note_fired(Checkout(str(repo.root), str(repo.git_dir)), "pre-push")
    named = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    if named:
        return _without_receipt(repo, [named])
    # Each row is the local ref and its commit, then the remote ref and its commit.
    rows = [line.split() for line in sys.stdin]
    return _without_receipt(repo, [row[1] for row in rows if len(row) == 4])


def _without_receipt(repo: Repository, refs: list[str]) -> str:
    ledger = plan_at_hand(repo)
    if ledger is None or ledger.state.frozen is None:
        return ""
    for ref in refs:
        commit = repo.commit_of(ref) if ref else None
        if commit and _holds_the_work(ledger, commit) and not has_receipt(ledger, commit):
            why = f"{ledger.plan} has not passed its gate on that code"
            return f"{commit[:8]} has no receipt: {why}."
    return ""


def _holds_the_work(ledger: PlanLedger, commit: str) -> bool:
    """It is on this branch, and later than the freeze."""
    repo, start = ledger.repo, ledger.state.first_base
    if not repo.is_ancestor(commit, "HEAD"):
        return False
    return start is None or not repo.is_ancestor(commit, start)
