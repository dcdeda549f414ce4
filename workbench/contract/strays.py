"""Changes outside a plan's `allow`, and putting them back."""

from collections.abc import Iterable

from workbench.contract.workspace import Workspace
from workbench.errors import BadInput, Refused
from workbench.git.file_changes import changes_between
from workbench.git.repository import join_paths
from workbench.git.scratch_index import ScratchIndex
from workbench.patterns import glob_matcher
from workbench.store.events import Reverted
from workbench.store.gate_file import find_gate
from workbench.text import listed


def stray_paths(work: Workspace) -> list[str]:
    # Finding the changes costs a call to git, which a plan without `allow` can do without.
    if not (work.state.frozen and work.state.frozen.contract.allow):
        return []
    return outside_allow(work, (each.path for each in work.changes))


def outside_allow(work: Workspace, paths: Iterable[str]) -> list[str]:
    frozen = work.state.frozen
    if frozen is None or not frozen.contract.allow:
        return []
    allowed = glob_matcher(frozen.contract.allow)
    # Protected files and the gate each have a stricter rule of their own.
    protected = glob_matcher(frozen.contract.protect)
    gate = find_gate(work.repo, work.config)
    return [p for p in paths if not (allowed(p) or protected(p) or work.repo.root / p == gate)]


def revert_strays(work: Workspace) -> list[str]:
    if not (paths := stray_paths(work)):
        return []
    # A reference keeps git from collecting the only copy of this work.
    work.repo.git("update-ref", f"refs/workbench/saved/{work.tree}", work.tree)
    work.record(Reverted(paths, work.tree))
    _check_out(work, work.base_tree, paths)
    return paths


def undo_revert(work: Workspace) -> list[str]:
    if not work.state.reverts:
        raise BadInput(f"{work.path}: there is no revert to undo.")
    last = work.state.reverts[-1]
    unlike_saved = {change.path for change in changes_between(work.repo, last.saved, work.tree)}
    if edited := unlike_saved.intersection(last.paths, (change.path for change in work.changes)):
        raise Refused(
            f"{listed(sorted(edited))} changed after the revert, and undoing would overwrite "
            f"that. Take what you need with `git show {last.saved[:12]}:PATH`."
        )
    _check_out(work, last.saved, last.paths)
    work.record(Reverted(last.paths, last.saved, undone=True))
    return last.paths


def _check_out(work: Workspace, tree: str, paths: list[str]) -> None:
    """Make these files what they are in `tree`, without touching the user's index."""
    with ScratchIndex(work.repo) as index:
        index.git("read-tree", tree)
        present = set(index.git("ls-files", "-z").split("\0"))
        for path in set(paths) - present:
            if (file := work.repo.root / path).is_symlink() or file.is_file():
                file.unlink()
        wanted = join_paths([path for path in paths if path in present])
        index.git("checkout-index", "--force", "-z", "--stdin", stdin=wanted)
