"""Whether what is being pushed has a receipt."""

import os
import sys
from pathlib import Path

from workbench.contract.plans import plan_at_hand
from workbench.gate.verdict import has_receipt
from workbench.git.repository import Repository
from workbench.guards.builtin import LONGEST_PARSED
from workbench.guards.commands import commands_in, without_documents
from workbench.hooks.checkout import Checkout, note_fired


def after_command(line: str, cwd: str) -> str:
    for command in commands_in(without_documents(line)[-LONGEST_PARSED:]):
        sends_nothing = {"--dry-run", "-n", "--delete", "-d"} & set(command.words)
        if command.words[:2] == ["git", "push"] and not sends_nothing:
            sources = [spec.lstrip("+").partition(":")[0] for spec in command.operands[2:]]
            return _without_receipt(Repository(Path(cwd)), sources or ["HEAD"])
    return ""


def before_push() -> str:
    """Git lists the refs on stdin; the pre-commit framework reads that, and names one."""
    repo = Repository(Path.cwd())
    note_fired(Checkout(str(repo.root), str(repo.git_dir)), "pre-push")
    if named := os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH"):
        return _without_receipt(repo, [named])
    return _without_receipt(repo, [row.split()[1] for row in sys.stdin if len(row.split()) == 4])


def _without_receipt(repo: Repository, refs: list[str]) -> str:
    work = plan_at_hand(repo)
    if work is None or work.state.frozen is None:
        return ""
    start = work.state.freezes[0].base
    for commit in filter(None, map(repo.commit_of, filter(None, refs))):
        ours = repo.is_ancestor(commit, "HEAD") and not (start and repo.is_ancestor(commit, start))
        if ours and not has_receipt(work, commit):
            return f"{commit[:8]} has no receipt: {work.path} has not passed its gate on that code."
    return ""
