"""Work out what the guards need to know. This is the slow part, and it seldom runs."""

import posixpath
from collections.abc import Callable
from pathlib import Path

from workbench.contract.drift import find_drift
from workbench.errors import BadInput
from workbench.files import read_text
from workbench.git.repository import HOME, Repository
from workbench.guards import model
from workbench.guards.model import Brief
from workbench.guards.settings import compile_guard
from workbench.patterns import glob_expressions
from workbench.plan.read import parse_plan
from workbench.store.config import CONFIG, repository_config, user_config, user_folder
from workbench.store.gate_file import USUAL_PLACES
from workbench.store.ledger import PlanLedger
from workbench.text import listed
from workbench.work.active_plan import plan_at_hand
from workbench.work.current_change import current_base
from workbench.work.model import PlannedWork

_UNREADABLE = "it could no longer be read"


def sources(repo: Repository) -> list[str]:
    """The files and folders on which a brief depends."""
    common = repo.private.parent
    places = [repo.root / CONFIG, repo.root / HOME / "ledger", user_folder() / "config.yaml"]
    places += [repo.private / "journal", repo.private / "chosen", repo.git_dir / "HEAD"]
    # A plan stops being active when it lands, which only the branches show.
    places += [common / name for name in ("refs/heads", "refs/remotes", "packed-refs", "reftable")]
    return [*map(str, places), model.__file__]


def make_brief(repo: Repository) -> Brief:
    """A setting that cannot be read costs only the guards that rest on it."""
    gates = list(USUAL_PLACES)
    settings = []
    troubles = []
    ledger = None
    try:
        config = repository_config(repo)
        if config.gate:
            gates.append(posixpath.normpath(config.gate))
        settings += config.guards
        ledger = plan_at_hand(repo)
    except BadInput as error:
        troubles.append(error)
    try:
        settings += user_config().guards
    except BadInput as error:
        troubles.append(error)
    guards = []
    for setting in settings:
        try:
            guards.append(compile_guard(setting))
        except BadInput as error:
            troubles.append(error)
    trouble = f"some guards are off. {troubles[0]}" if troubles else ""
    brief = Brief(str(repo.root), gates, guards, trouble=trouble)
    if ledger is None or ledger.state.frozen is None:
        return brief
    contract = ledger.state.frozen.contract
    return brief._replace(
        plan=ledger.plan,
        protected=list(ledger.state.locked_files),
        allow=glob_expressions(contract.allow),
        also_allowed=glob_expressions(contract.protect),
    )


def is_harmless(brief: Brief, path: str, removing: bool) -> bool:
    """Whether the diff stays clear of the path: git ignores it, or a new file is being removed."""
    repo = Repository(Path(brief.root))
    if removing:
        base = current_base(PlanLedger(repo, brief.plan), repository_config(repo).target)
        return not repo.try_git("ls-tree", base, "--", path)
    return repo.try_git("check-ignore", "--", path) is not None


def alters_contract(brief: Brief, rewrite: Callable[[str], str]) -> str:
    """What an edit does to the frozen contract, if anything. It may undo drift, but add none."""
    ledger = PlanLedger(Repository(Path(brief.root)), brief.plan)
    source = read_text(ledger.repo.root / ledger.plan, ledger.plan) if ledger.plan_exists else ""
    before = _with_text(ledger, source)
    after = _with_text(ledger, rewrite(source))
    if after is None:
        return _UNREADABLE if before else ""
    known = find_drift(before) if before else []
    new = [str(drift) for drift in find_drift(after) if drift not in known]
    if new:
        return listed(new)
    if before and len(after.plan.problems) > len(before.plan.problems):
        return _UNREADABLE
    return ""


def _with_text(ledger: PlanLedger, text: str) -> PlannedWork | None:
    """None if the plan, so written, could not be read."""
    try:
        work = PlannedWork(ledger, repository_config(ledger.repo), parse_plan(text, ledger.plan))
        glob_expressions(work.plan.protect)
    except BadInput:
        return None
    return work
