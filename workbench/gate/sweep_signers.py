"""Who signed for what landed: find the commits that add up to each signed change."""

from msgspec import Struct

from workbench.gate.sweep_history import LONGEST_SERIES, Landing, Versions
from workbench.git.patch import patch_identity
from workbench.git.repository import HOME, Repository
from workbench.git.working_tree import is_stored_export
from workbench.store.events import AnyEvent, Moved, Patch, Revealed
from workbench.store.ledger import PlanLedger, events_at, plan_of, recorded_plans


class _SignedChange(Struct):
    patch: Patch
    signer: str
    plan_paths: list[str]
    """Every path that its plan has had."""


def find_signers(
    repo: Repository, history: list[Landing], crossed: dict[int, list[str]]
) -> dict[int, str]:
    """Both `crossed`, the elevated paths that changed, and the result are by index in `history`."""
    if not crossed:
        return {}
    signers: dict[int, str] = {}
    for signed in _signed_changes(repo, history):
        signed_paths = set(signed.patch.paths)
        candidates = [
            index
            for index, paths in crossed.items()
            if index not in signers and not signed_paths.isdisjoint(paths)
        ]
        for series in _matching_series(repo, history, signed, candidates):
            for index in series:
                signers[index] = signed.signer
    return signers


def _signed_changes(repo: Repository, history: list[Landing]) -> list[_SignedChange]:
    by_patch: dict[str, _SignedChange] = {}
    for plan, events in _events_by_plan(repo, history).items():
        plan_paths = [plan, *(event.old for event in events if isinstance(event, Moved))]
        for event in events:
            if not isinstance(event, Revealed):
                continue
            if event.verdict == "pass" and event.signed_by is not None:
                for patch in event.patches:
                    by_patch[patch.id] = _SignedChange(patch, event.signed_by, plan_paths)
    return list(by_patch.values())


def _events_by_plan(repo: Repository, history: list[Landing]) -> dict[str, list[AnyEvent]]:
    """From today's ledgers, and from each that landed, even if it has been deleted since."""
    events = {plan: list(PlanLedger(repo, plan).events) for plan in recorded_plans(repo)}
    last_written_in = {}
    for landing in history:
        for path, versions in landing.files.items():
            if versions.after:
                last_written_in[path] = landing.commit
    for path, commit in last_written_in.items():
        plan = plan_of(path)
        if plan:
            events.setdefault(plan, []).extend(events_at(repo, commit, plan).values())
    return events


def _matching_series(
    repo: Repository, history: list[Landing], signed: _SignedChange, candidates: list[int]
) -> list[range]:
    """The shortest series of landings, near the candidates, that add up to the signed change."""
    starts: set[int] = set()
    for index in candidates:
        starts.update(range(max(index - LONGEST_SERIES + 1, 0), index + 1))
    matches = []
    limit = len(history)
    for start in sorted(starts, reverse=True):
        stop = min(start + LONGEST_SERIES, limit)
        length = _length_of_match(repo, history[start:stop], signed)
        if length is not None:
            matches.append(range(start, start + length))
            # An earlier series must end before this one does. Otherwise it would only wrap
            # the same change in others that cancel out.
            limit = start + length - 1
    return matches


def _length_of_match(
    repo: Repository, landings: list[Landing], signed: _SignedChange
) -> int | None:
    """How many of the landings, from the first on, add up to exactly the signed change."""
    signed_paths = set(signed.patch.paths)
    net: dict[str, Versions] = {}
    for length, landing in enumerate(landings, 1):
        for path, versions in landing.files.items():
            earliest = net.get(path, versions)
            net[path] = Versions(earliest.before, versions.after)
        changed = {path for path, versions in net.items() if versions.before != versions.after}
        if not signed_paths <= changed:
            continue
        # Besides the signed paths, only the plan, our own folder and exported reports may change.
        others = [
            path
            for path in changed - signed_paths
            if path not in signed.plan_paths and not path.startswith(f"{HOME}/")
        ]
        if not all(is_stored_export(repo, net[path].after) for path in others):
            continue
        left_out = [HOME, *signed.plan_paths, *others]
        if patch_identity(repo, landings[0].parent, landing.commit, left_out) == signed.patch.id:
            return length
    return None
