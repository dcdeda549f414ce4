"""Whether a change touches an elevated path, and whether a person has signed for that."""

from functools import cached_property

from workbench.domain.blockers import Blocker, BlockerKind
from workbench.errors import BadInput
from workbench.git.change import Change
from workbench.git.diff_base import target_refs
from workbench.git.patch import patch_identity
from workbench.rules.elevated import declared_at, declared_now, matcher
from workbench.store.events import Patch, Signed
from workbench.text import listed
from workbench.work.model import Work

ELEVATED = "elevated"
"""The ID under which a person signs."""


class Elevation:
    def __init__(self, work: Work, change: Change | None = None) -> None:
        """`change` stands in for the work's own, when a review starts from another base."""
        self._ledger = work.ledger
        self._target = work.config.target
        self._change = change or work.change

    @cached_property
    def _changes(self) -> list[Change]:
        """What a branch committed before its freeze lands with it, so that counts too."""
        repo = self._change.repo
        targets = target_refs(repo, self._target)
        if targets and repo.branch not in targets:
            fork = repo.try_git("merge-base", "HEAD", *targets)
            if fork and fork != self._change.base:
                return [self._change.since(fork), self._change]
        return [self._change]

    @cached_property
    def touched(self) -> list[str]:
        repo = self._change.repo
        declared = declared_now(repo)
        for change in self._changes:
            declared |= declared_at(repo, change.base)
        if not declared:
            return []
        paths = {path for change in self._changes for path in change.paths}
        return sorted(filter(matcher(declared), paths))

    @cached_property
    def patches(self) -> list[Patch]:
        """The forms in which the change may land, the whole branch first."""
        distinct = {change.base_tree: change for change in self._changes}
        return [
            Patch(patch_identity(change.repo, change.base_tree, change.tree), change.paths)
            for change in distinct.values()
        ]

    @property
    def signature(self) -> Signed | None:
        """It holds for the whole change, so a rebase keeps it and any edit voids it."""
        signed = self._ledger.state.signatures.get(ELEVATED)
        if signed and self.touched and signed.term == self.patches[0].id:
            return signed
        return None

    @property
    def blockers(self) -> list[Blocker]:
        if not self.touched or self.signature:
            return []
        blocker = Blocker(
            BlockerKind.ELEVATED,
            self.touched,
            f"Elevated: {listed(self.touched)}.",
            stage="Gate",
            todo=f"read the elevated {listed(self.touched)}, and sign",
            arguments=["sign", ELEVATED],
        )
        return [blocker]

    def sign(self, note: str = "") -> None:
        ledger = self._ledger
        if ledger.state.scope == "plan" or not self.touched:
            raise BadInput("No frozen work touches an elevated path, so there is nothing to sign.")
        patch = self.patches[0].id
        ledger.record(Signed(ELEVATED, patch, self._change.tree, ledger.repo.person, note))
