"""Whether the work touches an elevated path, and whether a person has signed for that."""

from functools import cached_property

from workbench.contract.workspace import Workspace
from workbench.errors import BadInput
from workbench.git.diff_base import target_refs
from workbench.git.file_changes import changes_between
from workbench.git.patch import patch_identity
from workbench.git.working_tree import tree_without
from workbench.rules.elevated import declared_at, declared_now, matcher
from workbench.store.events import Patch, Signed

ELEVATED = "elevated"
"""The ID under which a person signs."""


class Elevation:
    def __init__(self, work: Workspace, base: str | None = None) -> None:
        self.work, self._base = work, base or work.base

    @cached_property
    def _starts(self) -> list[str]:
        """What a branch committed before its freeze lands with it, so that counts too."""
        repo = self.work.repo
        targets = target_refs(repo, self.work.config.target)
        on_a_branch = targets and repo.branch not in targets
        fork = repo.try_git("merge-base", "HEAD", *targets) if on_a_branch else None
        return list(dict.fromkeys(filter(None, [fork, self._base])))

    @cached_property
    def _changed(self) -> dict[str, list[str]]:
        repo, work = self.work.repo, self.work
        trees = (tree_without(repo, start, work.own_paths) for start in self._starts)
        return {tree: [c.path for c in changes_between(repo, tree, work.tree)] for tree in trees}

    @cached_property
    def touched(self) -> list[str]:
        repo = self.work.repo
        declared = declared_now(repo).union(*(declared_at(repo, start) for start in self._starts))
        if not declared:
            return []
        return sorted(filter(matcher(declared), set().union(*self._changed.values())))

    @cached_property
    def patches(self) -> list[Patch]:
        return [
            Patch(patch_identity(self.work.repo, tree, self.work.tree), paths)
            for tree, paths in self._changed.items()
        ]

    @property
    def signature(self) -> Signed | None:
        """It holds for the whole change, so a rebase keeps it and any edit voids it."""
        signed = self.work.state.signatures.get(ELEVATED)
        return signed if signed and self.touched and signed.term == self.patches[0].id else None

    @property
    def unsigned(self) -> list[str]:
        return [] if self.signature else self.touched

    def sign(self, note: str = "") -> None:
        work = self.work
        if not (work.state.frozen and self.touched):
            raise BadInput("No frozen work touches an elevated path, so there is nothing to sign.")
        work.record(Signed(ELEVATED, self.patches[0].id, work.tree, work.repo.person, note))
