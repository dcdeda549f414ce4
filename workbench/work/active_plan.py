"""Of a repository's plans, which are open, which are active, and which one is meant."""

from pathlib import Path
from urllib.parse import quote

from workbench.errors import BadInput
from workbench.files import write_atomically
from workbench.git.diff_base import branch_base, target_refs
from workbench.git.repository import Repository, containing
from workbench.store.config import repository_config
from workbench.store.events import Frozen, Revealed
from workbench.store.ledger import PlanLedger, plan_ledgers, recorded_plans
from workbench.text import listed
from workbench.work.current_change import current_base


def find_ledger(plan: Path | None) -> PlanLedger:
    """That of the plan at this path, or else of the plan that is meant in this repository."""
    if plan is None:
        return default_plan(Repository(Path.cwd()))
    repo = containing(plan)
    return PlanLedger(repo, repo.relative(plan))


def is_open(ledger: PlanLedger) -> bool:
    return bool(ledger.state.events) and not ledger.state.closed and not has_landed(ledger)


def is_active(ledger: PlanLedger) -> bool:
    """Frozen on this branch, or chosen on it, and neither landed nor closed."""
    state, repo = ledger.state, ledger.repo
    here = state.frozen_on == repo.branch or chosen_plan(repo) == ledger.plan
    return state.frozen is not None and here and is_open(ledger)


def has_landed(ledger: PlanLedger) -> bool:
    """The target branch holds this plan's freeze; or its pass, if the work was done there."""
    state, repo = ledger.state, ledger.repo
    if state.frozen is None:
        return False
    targets = target_refs(repo, repository_config(repo).target)
    if state.frozen_on not in targets:
        key = state.key_of_latest(Frozen)
    elif state.receipt:
        key = state.key_of_latest(Revealed)
    else:
        return False
    pathspec = f":(literal){ledger.name}"
    return any(repo.try_git("grep", "-qF", key, ref, "--", pathspec) is not None for ref in targets)


def orphaned_plans(repo: Repository) -> list[str]:
    """Those that are frozen and open, and whose file is gone."""
    gone = [plan for plan in recorded_plans(repo) if not (repo.root / plan).exists()]
    ledgers = [PlanLedger(repo, plan) for plan in gone]
    return [ledger.plan for ledger in ledgers if ledger.state.frozen and is_open(ledger)]


def active_plans(repo: Repository) -> list[PlanLedger]:
    """If one of them was chosen, only that one."""
    active = [ledger for ledger in plan_ledgers(repo) if is_active(ledger)]
    return [ledger for ledger in active if ledger.plan == chosen_plan(repo)] or active


def plan_at_hand(repo: Repository) -> PlanLedger | None:
    """The one plan that hooks mean: the one chosen here, else the active one frozen last."""
    chosen = _chosen_and_open(repo)
    if chosen:
        return chosen
    return max(active_plans(repo), key=lambda ledger: ledger.state.frozen_at, default=None)


def start_of_work(repo: Repository) -> str:
    """The active plan's base; without one, where this branch left the target."""
    target = repository_config(repo).target
    active = active_plans(repo)
    return current_base(active[0], target) if active else branch_base(repo, target)


def default_plan(repo: Repository) -> PlanLedger:
    """The plan that a command means when none is named."""
    chosen = _chosen_and_open(repo)
    if chosen:
        return chosen
    known = active_plans(repo)
    if not known:
        known = [ledger for ledger in plan_ledgers(repo) if is_open(ledger) and ledger.plan_exists]
    if len(known) == 1:
        return known[0]
    from workbench.plan.discover import find_plans

    candidates = [ledger.plan for ledger in known] or find_plans(repo)
    if len(candidates) == 1:
        return PlanLedger(repo, candidates[0])
    if not candidates:
        raise BadInput("No plan found. Name one, or start one with `workbench new TITLE`.")
    raise BadInput(
        f"Several plans could be meant: {listed(candidates)}. "
        "Name one, or pick one with `workbench use PLAN`."
    )


def chosen_plan(repo: Repository) -> str | None:
    """The one that `use` picked on this branch."""
    path = _choice_file(repo)
    return path.read_text() if path.exists() else None


def choose_plan(repo: Repository, plan: str) -> None:
    write_atomically(_choice_file(repo), plan.encode())


def forget_other_choice(ledger: PlanLedger) -> None:
    """A plan that was chosen earlier must not get in the way of one that is frozen now."""
    if chosen_plan(ledger.repo) not in (None, ledger.plan):
        _choice_file(ledger.repo).unlink()


def _choice_file(repo: Repository) -> Path:
    return repo.private / "chosen" / quote(repo.branch, safe="")


def _chosen_and_open(repo: Repository) -> PlanLedger | None:
    plan = chosen_plan(repo)
    if plan is None:
        return None
    ledger = PlanLedger(repo, plan)
    is_gone = ledger.state.frozen is None and not ledger.plan_exists
    if is_gone or ledger.state.closed or has_landed(ledger):
        return None
    return ledger
