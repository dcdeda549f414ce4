"""Look back over what landed, for changes to elevated paths that no person signed."""

import re
from collections.abc import Iterator

from msgspec import Struct

from workbench.errors import BadInput, Incomplete
from workbench.git.diff_base import target_refs
from workbench.git.file_changes import parse_changes
from workbench.git.patch import patch_identity
from workbench.git.repository import HOME, Repository
from workbench.git.working_tree import is_stored_export
from workbench.rules.elevated import declared_at, matcher, may_declare
from workbench.store.config import repository_config
from workbench.store.events import AnyEvent, Moved, Patch, Revealed
from workbench.store.ledger import PlanLedger, events_at, plan_of, recorded_plans

LONGEST_SERIES = 100
"""The most commits in which one signed change may land."""
_CLAIM = re.compile(r"(?im)^.*(?:reviewed|approved|sign(?:ed)?.?off|gate pass|receipt|lgtm).*")
_COMMIT = re.compile(r"(?:^|(?<=\0))([0-9a-f]{40,64})\0(?=:)")


class Crossing(Struct):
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


class _Landing(Struct):
    commit: str
    parent: str
    time: int
    blobs: dict[str, tuple[str, str]] = {}
    """For each path that changed, what it was and what it became."""


class _Receipt(Struct):
    patch: Patch
    by: str
    plans: list[str]


def sweep(repo: Repository, since: float, branch: str | None = None) -> Sweep:
    branch = branch or _main_branch(repo)
    history = _history(repo, repo.require_commit(branch), since)
    crossed = dict(_crossings(repo, history, since))
    signers: dict[int, str] = {}
    for receipt in _receipts(repo, history) if crossed else ():
        near = [
            i
            for i, paths in crossed.items()
            if i not in signers and {*paths} & {*receipt.patch.paths}
        ]
        for series in _series_matching(repo, history, receipt, near):
            signers |= dict.fromkeys(series, receipt.by)
    crossings = [_describe(repo, history[i], paths, signers.get(i)) for i, paths in crossed.items()]
    return Sweep(branch, sum(each.time >= since for each in history), crossings[::-1])


def _main_branch(repo: Repository) -> str:
    if not (refs := target_refs(repo, repository_config(repo).target)):
        raise BadInput("There is no main branch here. Name one with --branch.")
    return (
        refs[-1]
        if repo.is_ancestor(refs[0], refs[-1]) and len(set(map(repo.commit_of, refs))) > 1
        else refs[0]
    )


def _history(repo: Repository, tip: str, since: float) -> list[_Landing]:
    """Oldest first, each against its first parent, so that a merge is one change."""
    listing = repo.git("rev-list", "--first-parent", "--reverse", "--timestamp", "--parents", tip)
    rows = [(*row.split(), repo.empty_tree) for row in listing.split("\n")]
    first = next((n for n, row in enumerate(rows) if int(row[0]) >= since), None)
    if first is None:
        return []
    if first == 0 and repo.try_git("rev-parse", "--is-shallow-repository") == "true":
        raise Incomplete("This shallow clone ends after that date. Run `git fetch --unshallow`.")
    history = [_Landing(r[1], r[2], int(r[0])) for r in rows[max(first - LONGEST_SERIES, 0) :]]
    pairs = "".join(
        f"{e.commit} {e.parent * (e.parent != repo.empty_tree)}".strip() + "\n" for e in history
    )
    options = ("--stdin", "--root", "-r", "-z", "--raw", "--no-renames")
    parts = _COMMIT.split(repo.git("diff-tree", *options, stdin=pairs.encode()))
    changes = dict(zip(parts[1::2], parts[2::2], strict=True))
    for each in history:
        each.blobs = {
            c.path: (c.before, c.after) for c in parse_changes(changes.get(each.commit, ""))
        }
    return history


def _crossings(
    repo: Repository, history: list[_Landing], since: float
) -> Iterator[tuple[int, list[str]]]:
    """A change is held to the paths declared before it, and to those that it declares."""
    declared: set[str] | None = None
    for index, each in enumerate(history):
        if each.time < since:
            declared = None
            continue
        before = declared_at(repo, each.parent) if declared is None else declared
        declared = declared_at(repo, each.commit) if any(map(may_declare, each.blobs)) else before
        code = (path for path in each.blobs if not path.startswith(f"{HOME}/"))
        if paths := list(filter(matcher(before | declared), code)):
            yield index, paths


def _receipts(repo: Repository, history: list[_Landing]) -> list[_Receipt]:
    """From today's ledgers, and from each that landed, even if it was tidied away since."""
    ledgers: dict[str, list[AnyEvent]] = {
        p: list(PlanLedger(repo, p).events) for p in recorded_plans(repo)
    }
    latest = {
        path: each.commit for each in history for path, (_, after) in each.blobs.items() if after
    }
    for path, commit in latest.items():
        if plan := plan_of(path):
            ledgers.setdefault(plan, []).extend(events_at(repo, commit, plan).values())
    receipts: dict[str, _Receipt] = {}
    for plan, events in ledgers.items():
        plans = [plan, *(event.old for event in events if isinstance(event, Moved))]
        for event in events:
            if (
                isinstance(event, Revealed)
                and event.verdict == "pass"
                and event.signed_by is not None
            ):
                receipts |= {p.id: _Receipt(p, event.signed_by, plans) for p in event.patches}
    return list(receipts.values())


def _series_matching(
    repo: Repository, history: list[_Landing], receipt: _Receipt, near: list[int]
) -> list[range]:
    """The shortest runs of commits that add up to exactly the signed change."""
    wanted, matches = set(receipt.patch.paths), list[range]()
    starts = {
        start for index in near for start in range(max(index - LONGEST_SERIES + 1, 0), index + 1)
    }
    for start in sorted(starts, reverse=True):
        net: dict[str, tuple[str, str]] = {}
        # A longer run would only wrap the same change in others that cancel out.
        stop = matches[-1].stop - 1 if matches else len(history)
        for end in range(start, min(start + LONGEST_SERIES, stop)):
            for path, (before, after) in history[end].blobs.items():
                net[path] = (net[path][0] if path in net else before, after)
            changed = {path for path, (before, after) in net.items() if before != after}
            rest = [
                p
                for p in changed - wanted
                if p not in receipt.plans and not p.startswith(f"{HOME}/")
            ]
            if wanted <= changed and all(is_stored_export(repo, net[path][1]) for path in rest):
                left_out = [HOME, *receipt.plans, *rest]
                if (
                    patch_identity(repo, history[start].parent, history[end].commit, left_out)
                    == receipt.patch.id
                ):
                    matches.append(range(start, end + 1))
                    break
    return matches


def _describe(repo: Repository, landing: _Landing, paths: list[str], by: str | None) -> Crossing:
    root = landing.parent == repo.empty_tree
    span = [landing.commit] if root else [landing.commit, f"^{landing.parent}"]
    messages = repo.git("log", "--topo-order", "--no-show-signature", "--format=%B", *span, "--")
    claim = _CLAIM.search(messages) if by is None else None
    subject = messages.partition("\n")[0]
    return Crossing(landing.commit, landing.time, subject, paths, by, claim and claim[0].strip())
