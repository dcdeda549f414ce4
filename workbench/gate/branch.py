"""What a branch brings to its base: its code, its plans, and where each plan stands."""

import os
from enum import StrEnum, auto

from workbench.errors import BadInput, Incomplete
from workbench.git.diff_base import target_refs
from workbench.git.file_changes import changes_between
from workbench.git.repository import HOME, Repository
from workbench.plan.read import load_plan
from workbench.store.events import AnyEvent, Frozen, Revealed
from workbench.store.ledger import DryRunLedger, PlanLedger, events_at, plan_of


class Standing(StrEnum):
    IN_FORCE = auto()
    """Frozen, and the branch brings code for it to answer for."""
    PROPOSED = auto()
    LANDED = auto()
    CLOSED = auto()


class Branch:
    """Making one runs nothing, and its ledgers write nothing."""

    def __init__(self, repo: Repository, base: str | None) -> None:
        self.repo = repo
        self.base = base or _usual_base(repo)
        self.base_tip = _tip_of(repo, self.base)
        fork = repo.try_git("merge-base", "HEAD", self.base_tip)
        if fork is None:
            raise Incomplete(f"HEAD shares no history with {self.base}. Fetch all of it.")
        self.fork = fork
        changed = [file.path for file in changes_between(repo, fork, "HEAD")]
        self.plans_with_changed_ledgers = [plan for plan in map(plan_of, changed) if plan]
        plans = [*self.plans_with_changed_ledgers, *filter(self._is_plan, changed)]
        self.ledgers = [DryRunLedger(repo, plan) for plan in dict.fromkeys(plans)]
        not_code = {path for ledger in self.ledgers for path in ledger.plan_paths}
        self.code = [p for p in changed if p not in not_code and not p.startswith(f"{HOME}/")]
        self.standings = {ledger.plan: self._standing(ledger) for ledger in self.ledgers}

    @property
    def in_force(self) -> list[DryRunLedger]:
        return [each for each in self.ledgers if self.standings[each.plan] is Standing.IN_FORCE]

    def _is_plan(self, path: str) -> bool:
        """A native plan counts even with no ledger, or leaving that out would be a way past."""
        if not path.endswith((".md", ".json")) or not (self.repo.root / path).is_file():
            return False
        try:
            criteria = load_plan(self.repo.root, path).criteria
        except BadInput:
            criteria = []
        if any(criterion.command and criterion.form != "foreign" for criterion in criteria):
            return True
        return bool(PlanLedger(self.repo, path).state.events)

    def _standing(self, ledger: PlanLedger) -> Standing:
        state = ledger.state
        if state.closed or not (state.events or ledger.plan_exists):
            return Standing.CLOSED
        if state.frozen is None:
            return Standing.PROPOSED
        if self._had_passed_at_fork(ledger):
            return Standing.LANDED
        return Standing.IN_FORCE if self.code else Standing.PROPOSED

    def _had_passed_at_fork(self, ledger: PlanLedger) -> bool:
        """The base holds a receipt, and this branch has not frozen the plan again."""
        events: dict[str, AnyEvent] = {}
        for path in ledger.plan_paths:
            events |= events_at(self.repo, self.fork, path)
        passed = any(isinstance(event, Revealed) and event.is_receipt for event in events.values())
        freezes = sum(isinstance(event, Frozen) for event in events.values())
        return passed and len(ledger.state.freezes) <= freezes


def _tip_of(repo: Repository, base: str) -> str:
    """The remote's branch if there is one, since a local copy may lag."""
    remote = None if base == "HEAD" else repo.commit_of(f"refs/remotes/origin/{base}")
    return remote or repo.require_commit(base)


def _usual_base(repo: Repository) -> str:
    """Never from the branch's own settings, which could name the branch itself."""
    for variable in ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"):
        if os.environ.get(variable):
            return os.environ[variable]
    candidates = []
    for name in (None, "main", "master"):
        candidates += target_refs(repo, name)[-1:]
    if not candidates:
        raise BadInput("There is no main branch in this clone. Fetch it, and name it with --base.")
    # A clone of a local repository takes the branch that was checked out there for the default.
    return next((ref for ref in candidates if not repo.is_ancestor("HEAD", ref)), candidates[0])
