"""Work out what the guards need to know. This is the slow part, and it seldom runs."""

import posixpath
from collections.abc import Callable
from pathlib import Path

from workbench.contract.drift import find_drift
from workbench.contract.plans import plan_at_hand
from workbench.contract.workspace import Workspace
from workbench.errors import BadInput
from workbench.files import read_text
from workbench.git.repository import HOME, Repository
from workbench.guards import builtin
from workbench.guards.builtin import Brief
from workbench.guards.configured import compile_guard
from workbench.patterns import glob_expressions
from workbench.plan.read import parse_plan
from workbench.store.config import CONFIG, repository_config, user_config, user_folder
from workbench.store.gate_file import USUAL_PLACES
from workbench.text import listed

_UNREADABLE = 10**9


def sources(repo: Repository) -> list[str]:
    """The files and folders on which a brief depends."""
    common = repo.private.parent
    places = [repo.root / CONFIG, repo.root / HOME / "ledger", user_folder() / "config.yaml"]
    places += [repo.private / "journal", repo.private / "chosen", repo.git_dir / "HEAD"]
    # A plan stops being active when it lands, which only the branches show.
    places += [common / name for name in ("refs/heads", "refs/remotes", "packed-refs", "reftable")]
    return [*map(str, places), builtin.__file__]


def make_brief(repo: Repository) -> Brief:
    """A setting that cannot be read costs only the guards that rest on it."""
    gates, settings, own, troubles, work = [*USUAL_PLACES], [], [], [], None
    try:
        config = repository_config(repo)
        gates += [posixpath.normpath(config.gate)] if config.gate else []
        settings += config.guards
        work = plan_at_hand(repo)
    except BadInput as error:
        troubles.append(str(error))
    try:
        settings += user_config().guards
    except BadInput as error:
        troubles.append(str(error))
    for setting in settings:
        try:
            own.append(compile_guard(setting))
        except BadInput as error:
            troubles.append(str(error))
    trouble = f"some guards are off. {troubles[0]}" if troubles else ""
    brief = Brief(str(repo.root), gates, own, trouble=trouble)
    if work is None or work.state.frozen is None:
        return brief
    contract = work.state.frozen.contract
    return brief._replace(
        plan=work.path,
        protected=[*contract.files, *work.state.pinned],
        allow=glob_expressions(contract.allow),
        also_allowed=glob_expressions(contract.protect),
    )


def is_harmless(brief: Brief, path: str, removing: bool) -> bool:
    repo = Repository(Path(brief.root))
    if removing:
        return not repo.try_git("ls-tree", Workspace(repo, brief.plan).base, "--", path)
    return repo.try_git("check-ignore", "--", path) is not None


def alters_contract(brief: Brief, rewrite: Callable[[str], str]) -> str:
    """An edit may undo drift, but not add any."""
    work = Workspace(Repository(Path(brief.root)), brief.plan)
    path = work.repo.root / work.path
    source, drifts = read_text(path, work.path) if path.exists() else "", []
    for text in (source, rewrite(source)):
        trial = Workspace(work.repo, work.path)
        try:
            trial.plan = parse_plan(text, work.path)
            drifts.append((find_drift(trial), len(trial.plan.problems)))
        except BadInput:
            drifts.append(([], _UNREADABLE))
    (before, faults_before), (after, faults_after) = drifts
    new = [str(drift) for drift in after if drift not in before]
    return listed(new) or "it could no longer be read" * (faults_after > faults_before)
