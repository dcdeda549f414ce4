"""Check a branch as CI must: trusting neither its runs nor its gate."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from workbench.contract import blockers as contract_blockers
from workbench.contract.assess import assess
from workbench.contract.verify import run_and_cross
from workbench.domain.blockers import Blocker, BlockerKind, in_order
from workbench.domain.criteria import CheckResult
from workbench.domain.crossing import Crossing
from workbench.errors import BadInput
from workbench.gate.branch import Branch, Standing
from workbench.gate.config import Gate, gate_at, loosens
from workbench.gate.verdict import find_verdict
from workbench.git.file_changes import changes_between
from workbench.git.repository import Repository
from workbench.git.trees import texts_at
from workbench.git.working_tree import hash_working_tree, tree_without
from workbench.progress import Emit
from workbench.rules.elevated import declared_at, matcher
from workbench.store.config import repository_config
from workbench.store.events import Ran
from workbench.store.ledger import PlanLedger, events_at
from workbench.store.state import State
from workbench.text import counted, listed
from workbench.work.current_change import current_change
from workbench.work.model import PlannedWork, read_plan


class PlanResult(Struct):
    plan: str
    verdict: Literal["pass", "blocked", "sealed"] | Standing
    """For a plan that was not held to the gate, why not."""
    blockers: list[Blocker]
    criteria: list[CheckResult] = []
    reruns: list[str] = []
    """For each check that did not pass here, a line that compares it with the ledger's run."""
    crossings: dict[str, Crossing] = {}


class BranchResult(Struct):
    base: str
    plans: list[PlanResult]
    own_blockers: list[Blocker]
    """What is wrong with the branch as a whole."""

    @property
    def blockers(self) -> list[Blocker]:
        of_plans = [blocker for plan in self.plans for blocker in plan.blockers]
        return in_order([*of_plans, *self.own_blockers])

    @property
    def holds(self) -> bool:
        return not self.blockers

    @property
    def has_verdict(self) -> bool:
        """Whether any plan was held to the gate."""
        return any(not isinstance(plan.verdict, Standing) for plan in self.plans)


def work_in_force(branch: Branch) -> list[PlannedWork]:
    """All read before any check runs, so that none is held to what another's checks left."""
    if not branch.in_force:
        return []
    config = replace(repository_config(branch.repo), target=branch.base)
    works = [
        PlannedWork(ledger, config, read_plan(ledger), current_change(ledger, branch.base))
        for ledger in branch.in_force
    ]
    for work in works:
        _ = work.protected_files  # Hashed on first use, so use them now.
    return works


def check_branch(
    branch: Branch, works: list[PlannedWork], emit: Emit, jobs: int = 1, require_plan: bool = False
) -> BranchResult:
    """`works` is from `work_in_force`, and its commands have been approved."""
    _require_clean_checkout(branch.repo)
    gate = gate_at(branch.repo, branch.base_tip)
    own = [*_lost_events(branch), *_loosened_gate(branch), *_elevated_without_plan(branch)]
    by_plan = {work.plan.path: work for work in works}
    plans = []
    for ledger in branch.ledgers:
        if ledger.plan in by_plan:
            plans.append(_check_plan(by_plan[ledger.plan], gate, emit, jobs))
        else:
            plans.append(_pass_over(branch, ledger))
    result = BranchResult(branch.base, plans, own)
    if require_plan and not result.has_verdict:
        message = "A frozen plan is required."
        own.append(Blocker(BlockerKind.PLAN_REQUIRED, [], message, "Plan", "freeze a plan"))
    return result


def _check_plan(work: PlannedWork, gate: Gate, emit: Emit, jobs: int) -> PlanResult:
    result = PlanResult(work.plan.path, "blocked", [])
    if work.checked:
        claimed = _recorded_as_passing(work.state, [criterion.id for criterion in work.checked])
        ran = run_and_cross(work, work.checked, emit, jobs, afresh=True)
        result.criteria = ran.results
        result.reruns = [_rerun_line(red, red.id in claimed) for red in ran.not_passing]
        result.blockers = _void_run(ran)
    assessment = assess(work)
    result.crossings = assessment.crossings
    verdict = find_verdict(work, gate, assessment)
    result.blockers = in_order([*result.blockers, *verdict.blockers])
    if verdict.verdict == "sealed" or not result.blockers:
        result.verdict = verdict.verdict
    return result


def _recorded_as_passing(state: State, criteria: list[str]) -> set[str]:
    runs = [state.checks.last_run_of(name) for name in criteria]
    return {run.result.id for run in runs if run and run.result.passed}


def _rerun_line(result: CheckResult, claimed: bool) -> str:
    subject = "The ledger claims a pass, but it" if claimed else "It"
    return f"{result.id}: {subject} re-runs as {result.outcome}: {result.line}"


def _void_run(ran: Ran) -> list[Blocker]:
    if not ran.rewrote:
        return []
    message = f"The checks changed {listed(ran.rewrote)}."
    todo = "stop the checks from writing that, or ignore it in .gitignore"
    return [Blocker(BlockerKind.VOID_RUN, ran.rewrote, message, "Assess", todo)]


def _pass_over(branch: Branch, ledger: PlanLedger) -> PlanResult:
    standing = branch.standings[ledger.plan]
    damage = contract_blockers.damaged_ledger(ledger)
    if standing is not Standing.PROPOSED or not _should_be_frozen(branch, ledger):
        return PlanResult(ledger.plan, standing, damage)
    not_frozen = Blocker(
        BlockerKind.NOT_FROZEN,
        [ledger.plan],
        "It comes with code, and was never frozen; or its ledger is not committed.",
        stage="Freeze",
        todo="freeze the contract, and commit its ledger",
    )
    return PlanResult(ledger.plan, "blocked", [not_frozen, *damage])


def _should_be_frozen(branch: Branch, ledger: PlanLedger) -> bool:
    """An unfrozen plan is new or claims a pass, and no frozen one answers for the code."""
    if ledger.state.frozen or branch.in_force or not branch.code:
        return False
    checked = [criterion for criterion in read_plan(ledger).criteria if criterion.command]
    if not texts_at(branch.repo, branch.fork, [ledger.plan]):
        return bool(checked)
    return any(criterion.claim and criterion.claim.status == "pass" for criterion in checked)


def _require_clean_checkout(repo: Repository) -> None:
    differences = changes_between(repo, tree_without(repo, "HEAD", ()), hash_working_tree(repo))
    # A committed export is on disk, though the hash of the code leaves it out.
    uncommitted = [
        file.path
        for file in differences
        if file.status != "D" or not (repo.root / file.path).exists()
    ]
    if uncommitted:
        raise BadInput(
            f"ci judges what is committed, and these are not: {listed(uncommitted)}. "
            "Commit them, or ignore them in .gitignore."
        )


def _lost_events(branch: Branch) -> list[Blocker]:
    """A ledger only grows. After a rename its events are in another."""
    repo, plans = branch.repo, branch.plans_with_changed_ledgers
    kept = {key for plan in plans for key in events_at(repo, "HEAD", plan)}
    blockers = []
    for plan in plans:
        lost = events_at(repo, branch.fork, plan).keys() - kept
        if lost:
            events = counted(len(lost), "event")
            message = f"The ledger of {plan} lacks {events} that {branch.base} has."
            todo = f"restore the ledger from {branch.base}"
            blockers.append(Blocker(BlockerKind.LOST_EVENTS, [plan], message, "Freeze", todo))
    return blockers


def _loosened_gate(branch: Branch) -> list[Blocker]:
    ours = gate_at(branch.repo, "HEAD")
    if not loosens(ours, gate_at(branch.repo, branch.fork)):
        return []
    message = "This branch loosens the gate. That takes a person who can override CI."
    todo = "restore the gate, or override CI"
    return [Blocker(BlockerKind.GATE_LOOSENED, [ours.name], message, "Gate", todo)]


def _elevated_without_plan(branch: Branch) -> list[Blocker]:
    if branch.in_force:
        return []
    declared = declared_at(branch.repo, branch.base_tip) | declared_at(branch.repo, "HEAD")
    paths = list(filter(matcher(declared), branch.code))
    if not paths:
        return []
    message = f"Elevated, and changed without a plan: {listed(paths)}."
    todo = "make that change under a frozen plan"
    return [Blocker(BlockerKind.ELEVATED_WITHOUT_PLAN, paths, message, "Plan", todo)]
