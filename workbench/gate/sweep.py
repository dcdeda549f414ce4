"""Look back over what landed, for changes to elevated paths that no person signed."""

import re

from msgspec import Struct

from workbench.errors import BadInput
from workbench.gate.sweep_history import Landing, read_history
from workbench.gate.sweep_signers import find_signers
from workbench.git.diff_base import target_refs
from workbench.git.repository import HOME, Repository
from workbench.rules.elevated import declared_at, matcher, may_declare
from workbench.store.config import repository_config

_CLAIM = re.compile(r"(?im)^.*(?:reviewed|approved|sign(?:ed)?.?off|gate pass|receipt|lgtm).*")


class Crossing(Struct):
    """A change that landed and touched elevated paths."""

    commit: str
    time: int
    subject: str
    paths: list[str]
    signed_by: str | None
    weak_evidence: str | None
    """A line of a commit message that claims a review. Anyone can write one."""


class Sweep(Struct):
    branch: str
    commits: int
    crossings: list[Crossing]


def sweep(repo: Repository, since: float, branch: str | None = None) -> Sweep:
    """The crossings come newest first."""
    branch = branch or _main_branch(repo)
    history = read_history(repo, repo.require_commit(branch), since)
    crossed = _elevated_paths_changed(repo, history, since)
    signers = find_signers(repo, history, crossed)
    crossings = [
        _describe(repo, history[index], paths, signers.get(index))
        for index, paths in reversed(crossed.items())
    ]
    commits = sum(landing.time >= since for landing in history)
    return Sweep(branch, commits, crossings)


def _main_branch(repo: Repository) -> str:
    """The local branch, unless it is simply behind the remote one."""
    refs = target_refs(repo, repository_config(repo).target)
    if not refs:
        raise BadInput("There is no main branch here. Name one with --branch.")
    if len(refs) == 1:
        return refs[0]
    local, remote = refs
    if repo.is_ancestor(local, remote) and repo.commit_of(local) != repo.commit_of(remote):
        return remote
    return local


def _elevated_paths_changed(
    repo: Repository, history: list[Landing], since: float
) -> dict[int, list[str]]:
    """By index in the history, for the landings since that time that changed any.

    A change is held to the paths declared before it, and to those that it declares.
    """
    crossed = {}
    # Reading the declarations is slow, so they are carried from one landing to the next.
    declared: set[str] | None = None
    for index, landing in enumerate(history):
        if landing.time < since:
            declared = None
            continue
        if declared is None:
            declared = declared_at(repo, landing.parent)
        declared_before = declared
        if any(may_declare(path) for path in landing.files):
            declared = declared_at(repo, landing.commit)
        is_elevated = matcher(declared_before | declared)
        code = [path for path in landing.files if not path.startswith(f"{HOME}/")]
        paths = [path for path in code if is_elevated(path)]
        if paths:
            crossed[index] = paths
    return crossed


def _describe(repo: Repository, landing: Landing, paths: list[str], signer: str | None) -> Crossing:
    span = [landing.commit]
    if not landing.is_root:
        span.append(f"^{landing.parent}")
    messages = repo.git("log", "--topo-order", "--no-show-signature", "--format=%B", *span, "--")
    subject = messages.partition("\n")[0]
    weak_evidence = _claim_of_review(messages) if signer is None else None
    return Crossing(landing.commit, landing.time, subject, paths, signer, weak_evidence)


def _claim_of_review(messages: str) -> str | None:
    claim = _CLAIM.search(messages)
    return claim[0].strip() if claim else None
