"""Make a pair of two commits: each one's diff, and what the contract's checks say of it."""

from collections.abc import Sequence

from msgspec.structs import replace

from workbench.contract.drift import find_drift
from workbench.contract.run import commands_of
from workbench.contract.strays import outside_allow
from workbench.contract.worktree import check_commit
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


def commands_to_approve(work: PlannedWork) -> list[str]:
    return commands_of(work.checked, work.config.setup if work.checked else None)


def require_steady_contract(work: PlannedWork) -> None:
    require_readable(work.plan)
    if drifts := find_drift(work):
        raise Refused(f"The contract drifted: {listed(map(str, drifts))}. Undo that, or refreeze.")


def is_stale(repo: Repository, contest: Contest) -> bool:
    """A ref has moved. One that was deleted, as after a merge, takes nothing back."""
    sides = (side for side in (contest.a, contest.b) if side.ref)
    return any(repo.commit_of(side.ref) not in (None, side.commit) for side in sides)


def enter_commits(
    work: PlannedWork,
    store: JudgeStore,
    sides: Sequence[Side],
    kind: TaskKind | None = None,
    emit: Emit = ignore,
    secrets: Sequence[str] = (),
) -> Contest:
    """The same two commits are the same pair, whichever is named first."""
    require_steady_contract(work)
    repo = work.repo
    a, b = (replace(side, commit=repo.require_commit(side.ref)) for side in sides)
    if a.commit == b.commit:
        raise BadInput(f"{a.ref} and {b.ref} are the same commit. Name two that differ.")
    terms = [plan_version(work.plan), work.contract.hash_as_run, *sorted([a.commit, b.commit])]
    if (key := digest(" ".join(terms))[:16]) in store.contests and key in store.pairs:
        return store.contests[key]
    base = repo.try_git("merge-base", a.commit, b.commit) or repo.empty_tree
    old, *new = (
        Tree(repo, tree_without(repo, name, work.ledger.plan_paths))
        for name in (base, a.commit, b.commit)
    )
    blindfold = Blindfold(work, [Tree(repo, name) for name in (base, a.commit, b.commit)])
    before = Snapshot(old, blindfold, {work.plan.path: work.plan.source})
    changed = [[each.path for each in changes_between(repo, old.name, t.name)] for t in new]
    diffs = [
        "".join(
            diff.header + diff.patch
            for diff in diff_views(
                repo,
                (old, before.shown),
                (tree, Snapshot(tree, blindfold).shown),
                paths,
                _CONTEXT_LINES,
            )
        )
        for tree, paths in zip(new, changed, strict=True)
    ]
    if max(map(len, diffs)) > (most := user_config().part_size):
        raise BadInput(f"A side's diff is over {most:,} characters. Raise part_size to judge it.")
    if (task := before.shown(work.plan.path)) is None:
        raise BadInput(f"{work.plan.path} looks like a gate or an exported report. Name the plan.")
    names = [name for side in (a, b) for name in names_behind(repo, base, side.commit)]
    names += [a.ref, b.ref, a.strategy, b.strategy, *secrets]
    subject = [task, *(before.shown(path) or "" for path in {*changed[0], *changed[1]})]
    hide, texts = anonymiser(names, "\n".join(subject)), []
    for side, tree, paths, diff in zip((a, b), new, changed, diffs, strict=True):
        results = check_commit(work, side.commit, emit) if work.checked else []
        breaches = _breaches(work, tree, paths)
        side.failures = [f"{r.id} {r.outcome}" for r in results if r.outcome != "pass"] + breaches
        texts.append(hide(f"{blindfold.filter_text(_record(results, breaches))}\n{diff}"))
    name = f"{work.plan.path} {a.commit[:8]} {b.commit[:8]}"
    store.add_pairs([Pair(key, name, hide(task), *texts)])
    contest = Contest(key, kind or kind_of(work), a, b, work.plan.path)
    store.record(Results(contests=[contest]))
    return contest


def _breaches(work: PlannedWork, tree: Tree, changed: list[str]) -> list[str]:
    protected = work.protected_files
    rewritten = [
        f"rewrote the protected {path}"
        for path in changed
        if path in protected
        and (path not in tree.entries or file_hash(tree.read(path)) != protected[path])
    ]
    strays = outside_allow(work, changed)
    return rewritten + [f"changed {listed(strays)}, outside allow"] * bool(strays)


def _record(results: list[CheckResult], breaches: list[str]) -> str:
    lines = [f"{each.id} {each.outcome}: {each.line}" for each in results]
    return "".join(f"# {line}\n" for line in [*(lines or ["No checks ran."]), *breaches])
