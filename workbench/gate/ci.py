"""Judge a branch as CI must: trusting neither its runs nor its gate."""

import os
import posixpath

from msgspec import Struct

from workbench.contract.run import run_here
from workbench.contract.workspace import Rehearsal, Workspace
from workbench.domain.criteria import CheckResult
from workbench.errors import BadInput, Incomplete
from workbench.files import parse_yaml
from workbench.gate.config import Gate, loosens, parse_gate
from workbench.gate.verdict import judge
from workbench.git.diff_base import target_refs
from workbench.git.file_changes import changes_between
from workbench.git.repository import HOME, Repository
from workbench.git.trees import texts_at
from workbench.git.working_tree import hash_working_tree, tree_without
from workbench.plan.read import load_plan
from workbench.progress import Emit
from workbench.rules.elevated import declared_at, matcher
from workbench.store.config import CONFIG, RepositoryConfig
from workbench.store.events import Frozen, Revealed
from workbench.store.gate_file import USUAL_PLACES
from workbench.store.ledger import events_at, plan_of
from workbench.text import canonical, counted, listed


class PlanResult(Struct):
    plan: str
    verdict: str
    """pass, blocked or sealed; or why it was not judged: landed, closed or proposed."""
    reasons: list[str] = []
    criteria: list[CheckResult] = []


class BranchResult(Struct):
    base: str
    plans: list[PlanResult]
    reasons: list[str]
    """What is wrong with the branch as a whole."""

    @property
    def holds(self) -> bool:
        return not (self.reasons or any(plan.reasons for plan in self.plans))

    @property
    def judged(self) -> int:
        return sum(plan.verdict in ("pass", "blocked", "sealed") for plan in self.plans)


class Branch:
    """Making one runs nothing."""

    def __init__(self, repo: Repository, base: str | None) -> None:
        self.repo, self.base = repo, base or _usual_base(repo)
        remote = repo.commit_of(f"refs/remotes/origin/{self.base}") if self.base != "HEAD" else None
        self.tip = remote or repo.require_commit(self.base)
        if (fork := repo.try_git("merge-base", "HEAD", self.tip)) is None:
            raise Incomplete(f"HEAD shares no history with {self.base}. Fetch all of it.")
        self.fork = fork
        self.changed = [each.path for each in changes_between(repo, fork, "HEAD")]
        ledgers = filter(None, map(plan_of, self.changed))
        paths = dict.fromkeys([*ledgers, *filter(self._is_plan, self.changed)])
        self.plans: list[Workspace] = [Rehearsal(repo, path) for path in paths]
        for work in self.plans:
            work.config.target = self.base
        self.to_run = [work for work in self.plans if not self._not_judged(work)]

    def _is_plan(self, path: str) -> bool:
        """A native plan counts even with no ledger, or leaving that out would be a way past."""
        if not path.endswith((".md", ".json")) or not (self.repo.root / path).is_file():
            return False
        try:
            checked = [c for c in load_plan(self.repo.root, path).criteria if c.command]
        except BadInput:
            checked = []
        has_ledger = bool(Workspace(self.repo, path).state.events)
        return has_ledger or any(each.form != "foreign" for each in checked)

    def _not_judged(self, work: Workspace) -> str:
        if work.state.closed or not (work.state.events or (self.repo.root / work.path).exists()):
            return "closed"
        if work.state.frozen is None:
            return "proposed"
        copies = (events_at(self.repo, self.fork, path) for path in work.own_paths)
        old = {key: event for copy in copies for key, event in copy.items()}.values()
        passed = any(
            isinstance(e, Revealed) and (e.verdict, e.scope) == ("pass", "code") for e in old
        )
        if passed and len(work.state.freezes) <= sum(isinstance(e, Frozen) for e in old):
            return "landed"
        return "" if self._code else "proposed"

    @property
    def _code(self) -> list[str]:
        plans = {path for work in self.plans for path in work.own_paths}
        return [p for p in self.changed if p not in plans and not p.startswith(f"{HOME}/")]

    def judge(self, emit: Emit, jobs: int = 1) -> BranchResult:
        self._require_clean_checkout()
        for work in self.to_run:
            # Read now, so that no plan is judged by what another's checks left behind.
            _ = work.contract, work.tree
        reasons, gate = self._lost_events(), self._gate_at(self.tip)
        if loosens(self._gate_at("HEAD"), self._gate_at(self.fork)):
            reasons.append("This branch loosens the gate. That takes a person who can override CI.")
        if not self.to_run:
            declared = declared_at(self.repo, self.tip) | declared_at(self.repo, "HEAD")
            if crossed := listed(filter(matcher(declared), self._code)):
                reasons.append(f"Elevated, and changed without a plan: {crossed}.")
        return BranchResult(
            self.base, [self._judge(w, gate, emit, jobs) for w in self.plans], reasons
        )

    def _judge(self, work: Workspace, gate: Gate, emit: Emit, jobs: int) -> PlanResult:
        damage = [f"{each.problem}." for each in work.damage]
        if work not in self.to_run:
            word = self._not_judged(work)
            if word == "proposed" and self._should_be_frozen(work):
                why = "It comes with code, and was never frozen; or its ledger is not committed."
                return PlanResult(work.path, "blocked", [why, *damage])
            return PlanResult(work.path, word, damage)
        claimed = {key: runs[-1].result.outcome for key, runs in work.state.runs.items()}
        results = run_here(work, "verify", work.checked, emit, jobs) if work.checked else None
        reasons = (
            [f"The checks changed {listed(results.rewrote)}."]
            if results and results.rewrote
            else []
        )
        for each in results.results if results else ():
            if each.outcome != "pass":
                was = "The ledger claims a pass, but it" if claimed.get(each.id) == "pass" else "It"
                reasons.append(f"{each.id}: {was} re-runs as {each.outcome}: {each.line}")
        verdict = judge(work, gate)
        reasons += verdict.reasons
        word = "blocked" if reasons and verdict.verdict == "pass" else verdict.verdict
        return PlanResult(work.path, word, reasons, results.results if results else [])

    def _should_be_frozen(self, work: Workspace) -> bool:
        """An unfrozen plan is new or claims a pass, and no frozen one answers for the code."""
        if work.state.frozen or self.to_run or not self._code:
            return False
        is_new = not texts_at(self.repo, self.fork, [work.path])
        return any(is_new or (each.claim and each.claim.status == "pass") for each in work.checked)

    def _require_clean_checkout(self) -> None:
        committed = tree_without(self.repo, "HEAD", ())
        edits = changes_between(self.repo, committed, hash_working_tree(self.repo))
        if edits := [
            each
            for each in edits
            if each.status != "D" or not (self.repo.root / each.path).exists()
        ]:
            raise BadInput(
                f"ci judges what is committed, and {listed(each.path for each in edits)} is not. "
                "Commit it, or ignore it in .gitignore."
            )

    def _lost_events(self) -> list[str]:
        """A ledger only grows. After a rename its events are in another."""
        plans = list(filter(None, map(plan_of, self.changed)))
        kept = {key for plan in plans for key in events_at(self.repo, "HEAD", plan)}
        lost = {plan: events_at(self.repo, self.fork, plan).keys() - kept for plan in plans}
        return [
            f"The ledger of {plan} lacks {counted(len(keys), 'event')} that {self.base} has."
            for plan, keys in lost.items()
            if keys
        ]

    def _gate_at(self, commit: str) -> Gate:
        settings = canonical(texts_at(self.repo, commit, [CONFIG]).get(CONFIG, ""))
        configured = parse_yaml(settings, RepositoryConfig, CONFIG).gate
        places = [posixpath.normpath(configured)] if configured else list(USUAL_PLACES)
        texts = texts_at(self.repo, commit, places)
        name = next((place for place in places if place in texts), "the default gate")
        return parse_gate(texts.get(name, ""), name)


def _usual_base(repo: Repository) -> str:
    """Never from the branch's own settings, which could name the branch itself."""
    named = os.environ.get("GITHUB_BASE_REF") or os.environ.get(
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    )
    if named:
        return named
    found = [refs[-1] for name in (None, "main", "master") if (refs := target_refs(repo, name))]
    if not found:
        raise BadInput("There is no main branch in this clone. Fetch it, and name it with --base.")
    # A clone of a local repository takes the branch that was checked out there for the default.
    return next((ref for ref in found if not repo.is_ancestor("HEAD", ref)), found[0])
