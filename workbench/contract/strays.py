"""Changes outside a plan's `allow`, and putting them back."""

from collections.abc import Iterable

from workbench.errors import BadInput, Refused
from workbench.git.file_changes import FileChange
from workbench.git.repository import Repository, join_paths
from workbench.git.scratch_index import ScratchIndex
from workbench.patterns import glob_matcher
from workbench.plan.read import load_plan
from workbench.store.events import Reverted
from workbench.store.gate_file import find_gate
from workbench.store.ledger import recorded_plans
from workbench.text import listed
from workbench.work.model import PlannedWork, Work


def stray_paths(work: Work) -> list[str]:
    # Listing the changed files costs calls to git, which a plan without `allow` can do without.
    if not work.state.limits_paths:
        return []
    outside = set(outside_allow(work, work.change.paths))
    return [
        file.path
        for file in work.change.files
        if file.path in outside and not _is_another_plan(work.repo, file)
    ]


def _is_another_plan(repo: Repository, file: FileChange) -> bool:
    """Starting the next plan is no part of this one's work, and must never be reverted."""
    if file.status != "A" or not file.path.endswith(".md"):
        return False
    try:
        is_native = load_plan(repo.root, file.path).dialect == "native"
    except BadInput:
        is_native = False
    return is_native or file.path in recorded_plans(repo)


def outside_allow(work: Work, paths: Iterable[str]) -> list[str]:
    frozen = work.state.frozen
    if frozen is None or not frozen.contract.allow:
        return []
    is_allowed = glob_matcher(frozen.contract.allow)
    # Protected files and the gate each have a stricter rule of their own.
    is_protected = glob_matcher(frozen.contract.protect)
    gate = find_gate(work.repo, work.config)
    return [
        path
        for path in paths
        if not (is_allowed(path) or is_protected(path) or work.repo.root / path == gate)
    ]


def revert_strays(work: PlannedWork) -> list[str]:
    paths = stray_paths(work)
    if not paths:
        return []
    change = work.change
    # A reference keeps git from collecting the only copy of this work.
    work.repo.git("update-ref", f"refs/workbench/saved/{change.tree}", change.tree)
    work.ledger.record(Reverted(paths, change.tree))
    _check_out(work.repo, change.base_tree, paths)
    return paths


def undo_revert(work: PlannedWork) -> list[str]:
    last = work.state.last_revert
    if last is None:
        raise BadInput(f"{work.plan.path}: there is no revert to undo.")
    unlike_base = set(work.change.paths)
    unlike_saved = set(work.change.since(last.saved).paths)
    edited = sorted(unlike_base & unlike_saved & set(last.paths))
    if edited:
        raise Refused(
            f"{listed(edited)} changed after the revert, and undoing would overwrite "
            f"that. Take what you need with `git show {last.saved[:12]}:PATH`."
        )
    _check_out(work.repo, last.saved, last.paths)
    work.ledger.record(Reverted(last.paths, last.saved, undone=True))
    return last.paths


def _check_out(repo: Repository, tree: str, paths: list[str]) -> None:
    """Make these files what they are in `tree`, without touching the user's index."""
    with ScratchIndex(repo) as index:
        index.git("read-tree", tree)
        present = set(index.git("ls-files", "-z").split("\0"))
        for path in set(paths) - present:
            file = repo.root / path
            if file.is_symlink() or file.is_file():
                file.unlink()
        wanted = join_paths([path for path in paths if path in present])
        index.git("checkout-index", "--force", "-z", "--stdin", stdin=wanted)
