"""Make a pair of two commits: each one's diff, and what the contract's checks say of it."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from workbench.contract.drift import find_drift
from workbench.contract.elsewhere import check_commit
from workbench.contract.run import commands_of
from workbench.contract.strays import outside_allow
from workbench.domain.criteria import CheckResult
from workbench.errors import BadInput, Refused
from workbench.git.diff import diff_views
from workbench.git.file_changes import changes_between
from workbench.git.repository import Repository
from workbench.git.trees import Tree
from workbench.git.working_tree import tree_without
from workbench.judge.anonymity import anonymiser, names_behind
from workbench.judge.kinds import kind_of
from workbench.judge.records import Contest, Pair, Results, Side, TaskKind
from workbench.judge.store import JudgeStore
from workbench.plan.blanking import plan_version
from workbench.progress import Emit, ignore
from workbench.review.blindfold import Blindfold
from workbench.review.snapshot import Snapshot
from workbench.store.config import user_config
from workbench.text import digest, file_hash, listed
from workbench.work.model import PlannedWork
from workbench.work.terms import require_readable

_CONTEXT_LINES = 10


class _Candidate(Struct):
    """One side's work, against the commit from which both sides started."""

    side: Side
    tree: Tree
    changed: list[str]
    diff: str


class _Checked(Struct):
    """How one side stands against the contract."""

    results: list[CheckResult]
    breaches: list[str]
    """What it changed that the contract does not let it change."""

    @property
    def failures(self) -> list[str]:
        failed = [result for result in self.results if result.outcome != "pass"]
        return [f"{result.id} {result.outcome}" for result in failed] + self.breaches

    @property
    def report(self) -> str:
        """What the judge reads above the side's diff."""
        lines = [f"{result.id} {result.outcome}: {result.line}" for result in self.results]
        if not lines:
            lines.append("No checks ran.")
        return "".join(f"# {line}\n" for line in lines + self.breaches)


def commands_to_approve(work: PlannedWork) -> list[str]:
    """The setup runs only to prepare for checks."""
    if not work.checked:
        return []
    return commands_of(work.checked, work.config.setup)


def require_steady_contract(work: PlannedWork) -> None:
    require_readable(work.plan)
    drifts = find_drift(work)
    if drifts:
        raise Refused(f"The contract drifted: {listed(map(str, drifts))}. Undo that, or refreeze.")


def is_stale(repo: Repository | None, contest: Contest) -> bool:
    """Whether a ref has moved. One that was deleted, as after a merge, does not count."""
    if repo is None:
        return False
    sides = [side for side in (contest.a, contest.b) if side.ref]
    return any(repo.commit_of(side.ref) not in (None, side.commit) for side in sides)


def enter_commits(
    work: PlannedWork,
    store: JudgeStore,
    sides: Sequence[Side],
    kind: TaskKind | None = None,
    emit: Emit = ignore,
    also_hide: Sequence[str] = (),
) -> Contest:
    """Store the two sides as a pair. One that is stored already comes back in its stored order."""
    require_steady_contract(work)
    a, b = (replace(side, commit=work.repo.require_commit(side.ref)) for side in sides)
    if a.commit == b.commit:
        raise BadInput(f"{a.ref} and {b.ref} are the same commit. Name two that differ.")
    key = _pair_key(work, a, b)
    if key in store.contests and key in store.pairs:
        return store.contests[key]

    base = work.repo.try_git("merge-base", a.commit, b.commit) or work.repo.empty_tree
    before = _snapshot_of_base(work, base, a, b)
    candidates = [_candidate(work, before, side) for side in (a, b)]
    _require_short_diffs(candidates)
    task = _require_task(work, before)
    names = [*_telling_names(work.repo, base, a), *_telling_names(work.repo, base, b), *also_hide]
    hide = anonymiser(names, _subject(task, before, candidates))

    texts = []
    for candidate in candidates:
        checked = _check(work, candidate, base, emit)
        candidate.side.failures = checked.failures
        report = before.blindfold.filter_text(checked.report)
        texts.append(hide(f"{report}\n{candidate.diff}"))
    name = f"{work.plan.path} {a.commit[:8]} {b.commit[:8]}"
    store.add_pairs([Pair(key, name, hide(task), *texts)])
    contest = Contest(key, kind or kind_of(work), a, b, work.plan.path)
    store.record(Results(contests=[contest]))
    return contest


def _pair_key(work: PlannedWork, a: Side, b: Side) -> str:
    """The same two commits are the same pair, whichever is named first."""
    terms = [plan_version(work.plan), work.contract.hash_as_run, *sorted([a.commit, b.commit])]
    return digest(" ".join(terms))[:16]


def _tree_without_plan(work: PlannedWork, commit: str) -> Tree:
    return Tree(work.repo, tree_without(work.repo, commit, work.ledger.plan_paths))


def _snapshot_of_base(work: PlannedWork, base: str, a: Side, b: Side) -> Snapshot:
    """With today's plan, and blind to the gate as it stands in any of the three commits."""
    blindfold = Blindfold(work, [Tree(work.repo, name) for name in (base, a.commit, b.commit)])
    return Snapshot(_tree_without_plan(work, base), blindfold, {work.plan.path: work.plan.source})


def _candidate(work: PlannedWork, before: Snapshot, side: Side) -> _Candidate:
    after = Snapshot(_tree_without_plan(work, side.commit), before.blindfold)
    changes = changes_between(work.repo, before.tree.name, after.tree.name)
    changed = [change.path for change in changes]
    old_view = (before.tree, before.shown)
    new_view = (after.tree, after.shown)
    diffs = diff_views(work.repo, old_view, new_view, changed, _CONTEXT_LINES)
    return _Candidate(
        side, after.tree, changed, "".join(diff.header + diff.patch for diff in diffs)
    )


def _require_short_diffs(candidates: list[_Candidate]) -> None:
    most = user_config().part_size
    if any(len(candidate.diff) > most for candidate in candidates):
        raise BadInput(f"A side's diff is over {most:,} characters. Raise part_size to judge it.")


def _require_task(work: PlannedWork, before: Snapshot) -> str:
    task = before.shown(work.plan.path)
    if task is None:
        raise BadInput(f"{work.plan.path} looks like a gate or an exported report. Name the plan.")
    return task


def _telling_names(repo: Repository, base: str, side: Side) -> list[str]:
    return [*names_behind(repo, base, side.commit), side.ref, side.strategy]


def _subject(task: str, before: Snapshot, candidates: list[_Candidate]) -> str:
    """The plan, and the old text of each file that either side changed."""
    paths: set[str] = set()
    for candidate in candidates:
        paths.update(candidate.changed)
    old_texts = [before.shown(path) or "" for path in paths]
    return "\n".join([task, *old_texts])


def _check(work: PlannedWork, candidate: _Candidate, base: str, emit: Emit) -> _Checked:
    breaches = _breaches(work, candidate)
    if not work.checked:
        return _Checked([], breaches)
    checked = check_commit(work, candidate.side.commit, base, emit)
    if checked.weakened:
        breaches.append(f"weakened {listed(dict.fromkeys(checked.weakened))}")
    return _Checked(checked.results, breaches)


def _breaches(work: PlannedWork, candidate: _Candidate) -> list[str]:
    tree = candidate.tree
    breaches = []
    for path in candidate.changed:
        if path not in work.protected_files:
            continue
        if path not in tree.entries or file_hash(tree.read(path)) != work.protected_files[path]:
            breaches.append(f"rewrote the protected {path}")
    strays = outside_allow(work, candidate.changed)
    if strays:
        breaches.append(f"changed {listed(strays)}, outside allow")
    return breaches
