"""Several plans in one repository: which is meant, which are active, moving and closing."""

from pathlib import Path
from urllib.parse import quote

from workbench.contract.workspace import Workspace
from workbench.errors import BadInput
from workbench.files import write_atomically
from workbench.git.diff_base import target_refs
from workbench.git.repository import Repository, containing
from workbench.store.config import repository_config
from workbench.store.events import Closed, Moved
from workbench.store.ledger import recorded_plans
from workbench.text import listed


def open_plan(path: Path | None) -> Workspace:
    """The plan at `path`, or the active plan of the repository that we are in."""
    if path is None:
        repo = Repository(Path.cwd())
        return default_plan(repo)
    repo = containing(path)
    return Workspace(repo, repo.relative(path))


def is_open(work: Workspace) -> bool:
    return bool(work.state.events) and not work.state.closed and not has_landed(work)


def is_active(work: Workspace) -> bool:
    """Frozen on this branch, or chosen on it, and neither landed nor closed."""
    here = work.state.branch == work.repo.branch or _chosen(work.repo) == work.path
    return work.state.frozen is not None and here and is_open(work)


def has_landed(work: Workspace) -> bool:
    """The target branch holds this plan's freeze; or its pass, if the work was done there."""
    if work.state.frozen is None:
        return False
    receipt = work.state.revealed
    passed = receipt is not None and (receipt.verdict, receipt.scope) == ("pass", "code")
    targets = target_refs(work.repo, work.config.target)
    on_target = work.state.branch in targets
    if on_target and not passed:
        return False
    search = ("grep", "-qF", work.state.keys["Revealed" if on_target else "Frozen"])
    ledger = f":(literal){work.ledger.name}"
    return any(work.repo.try_git(*search, ref, "--", ledger) is not None for ref in targets)


def recorded(repo: Repository) -> list[Workspace]:
    return [Workspace(repo, path) for path in recorded_plans(repo)]


def orphaned_plans(repo: Repository) -> list[str]:
    gone = (path for path in recorded_plans(repo) if not (repo.root / path).exists())
    return [path for path in gone if (work := Workspace(repo, path)).state.frozen and is_open(work)]


def active_plans(repo: Repository) -> list[Workspace]:
    active = [work for work in recorded(repo) if is_active(work)]
    return [work for work in active if work.path == _chosen(repo)] or active


def plan_at_hand(repo: Repository) -> Workspace | None:
    """The one plan that hooks mean: the one chosen here, else the active one frozen last."""
    return _chosen_and_open(repo) or max(
        active_plans(repo), key=lambda work: work.state.frozen_at, default=None
    )


def start_of_work(repo: Repository) -> str:
    """The active plan's base; without one, where this branch left the target."""
    if active := active_plans(repo):
        return active[0].base
    targets = target_refs(repo, repository_config(repo).target)
    fork = repo.try_git("merge-base", "HEAD", *targets) if targets else None
    return fork or repo.head or repo.empty_tree


def default_plan(repo: Repository) -> Workspace:
    if work := _chosen_and_open(repo):
        return work
    known = active_plans(repo) or [
        work for work in recorded(repo) if is_open(work) and (repo.root / work.path).exists()
    ]
    if len(known) == 1:
        return known[0]
    from workbench.plan.discover import find_plans

    candidates = [work.path for work in known] or find_plans(repo)
    if len(candidates) == 1:
        return Workspace(repo, candidates[0])
    if not candidates:
        raise BadInput("No plan found. Name one, or start one with `workbench new TITLE`.")
    raise BadInput(
        f"Several plans could be meant: {listed(candidates)}. "
        "Name one, or pick one with `workbench use PLAN`."
    )


def use(work: Workspace) -> None:
    if work.state.closed:
        raise BadInput(f"{work.path} is closed. Reopen it with `workbench freeze --reason TEXT`.")
    write_atomically(_choice_file(work.repo), work.plan.path.encode())


def forget_choice(work: Workspace) -> None:
    """A plan that was chosen earlier must not get in the way of one that is frozen now."""
    if _chosen(work.repo) not in (None, work.path):
        _choice_file(work.repo).unlink()


def close(work: Workspace, reason: str = "") -> None:
    if not work.state.events:
        raise BadInput(f"{work.path} has no ledger, so there is nothing to close.")
    work.record(Closed(work.repo.person, reason))


def move(work: Workspace, new: str) -> None:
    """Move the file unless that is done already, and take the ledger along."""
    source, target = work.repo.root / work.path, work.repo.root / new
    if source.exists() == target.exists():
        state = "exist" if source.exists() else "are missing"
        raise BadInput(f"Both {work.path} and {new} {state}. Exactly one of them must exist.")
    other = Workspace(work.repo, new)
    if not (source.exists() or work.state.events) and work.path in other.state.former_paths:
        return
    if other.state.frozen and other.state.keys["Frozen"] not in dict(work.ledger.chain):
        raise BadInput(f"{new} has a frozen ledger of its own. Choose another name.")
    if source.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
    work.record(Moved(work.path, new))
    if _chosen(work.repo) == work.path:
        write_atomically(_choice_file(work.repo), new.encode())
    work.ledger.move_to(other.ledger)


def _choice_file(repo: Repository) -> Path:
    return repo.private / "chosen" / quote(repo.branch, safe="")


def _chosen(repo: Repository) -> str | None:
    return path.read_text() if (path := _choice_file(repo)).exists() else None


def _chosen_and_open(repo: Repository) -> Workspace | None:
    if (chosen := _chosen(repo)) is None:
        return None
    work = Workspace(repo, chosen)
    still_there = work.state.frozen or (repo.root / chosen).exists()
    return work if still_there and not (work.state.closed or has_landed(work)) else None
