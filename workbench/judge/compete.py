"""Have two strategies implement one plan at once, each on a branch and in a worktree of its own."""

import os
import posixpath
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import platformdirs
from msgspec import Struct

from workbench.contract.check import CheckEnv
from workbench.contract.run import commands_of, require_approval
from workbench.contract.worktree import lay_over, run_setup
from workbench.errors import Refused
from workbench.git.file_changes import changes_between
from workbench.git.repository import FIXED_IDENTITY, HOME, Repository, join_paths
from workbench.git.trees import Disk
from workbench.git.working_tree import tree_without
from workbench.judge.commits import require_steady_contract
from workbench.process import run_process
from workbench.progress import Emit, Notice, ReviewerProgress
from workbench.review.blindfold import Blindfold
from workbench.store.config import Strategy
from workbench.store.gate_file import find_gate
from workbench.store.secrets import redact
from workbench.text import file_hash, listed, shorten
from workbench.work.model import PlannedWork

_COMMITTER = {name: value for name, value in FIXED_IDENTITY.items() if not name.endswith("_DATE")}


class Entrant(Struct):
    strategy: str
    branch: str
    worktree: str
    error: str = ""


def commands_to_approve(work: PlannedWork) -> list[str]:
    return commands_of(work.checked, work.config.setup)


def run_strategies(work: PlannedWork, strategies: dict[str, Strategy], emit: Emit) -> list[Entrant]:
    """Whatever happens, the worktrees and their branches stay."""
    _require_fair_start(work)
    name = os.urandom(3).hex()
    folder = platformdirs.user_state_path("workbench") / "compete" / f"{work.repo.root.name}-{name}"
    entrants = [
        Entrant(strategy, f"compete/{name}/{side}", str(folder.resolve() / side))
        for strategy, side in zip(strategies, "ab", strict=True)
    ]
    for each in entrants:
        _prepare(work, each)
        emit(Notice(f"{each.strategy} works on {each.branch}, in {each.worktree}."))
    stop, pool = Event(), ThreadPoolExecutor(len(entrants))
    try:
        list(pool.map(lambda e: _run(work, e, strategies[e.strategy], stop, emit), entrants))
    finally:
        stop.set()
        pool.shutdown()
    return entrants


def _require_fair_start(work: PlannedWork) -> None:
    if work.state.frozen is None:
        raise Refused(f"{work.plan.path} is not frozen. Falsify and freeze it first.")
    require_steady_contract(work)
    require_approval(work, commands_to_approve(work))
    committed = tree_without(work.repo, work.repo.require_commit("HEAD"), work.ledger.plan_paths)
    changed = (each.path for each in changes_between(work.repo, committed, work.change.tree))
    gate = find_gate(work.repo, work.config)
    loose = [p for p in changed if p not in work.protected_files and work.repo.root / p != gate]
    if loose:
        raise Refused(f"Strategies start from HEAD, without {listed(loose)}. Commit or stash that.")


def _prepare(work: PlannedWork, entrant: Entrant) -> None:
    root = Path(entrant.worktree)
    work.repo.git("worktree", "add", "--quiet", "-b", entrant.branch, str(root), "HEAD")
    inner = Repository(root)
    blindfold, files = Blindfold(work, []), Disk(inner)
    hidden = [
        path
        for path in inner.files()
        if path.startswith(f"{HOME}/")
        or blindfold.is_gate(
            path, files.text(path) if posixpath.splitext(path)[1] in (".md", ".txt", "") else None
        )
    ]
    # Git overlooks a file with this flag, so its absence never becomes part of the work.
    inner.git("update-index", "--skip-worktree", "-z", "--stdin", stdin=join_paths(hidden))
    for path in hidden:
        (root / path).unlink(missing_ok=True)
    for path in (work.plan.path, *work.protected_files):
        lay_over(work.repo.root / path, root / path, root)


def _run(work: PlannedWork, entrant: Entrant, strategy: Strategy, stop: Event, emit: Emit) -> None:
    root = Path(entrant.worktree)
    run_setup(work.config.setup, CheckEnv(root, work.config.timeout, emit, stop))
    inner = Repository(root)
    prepared = set(inner.git("ls-files", "-zo", "--exclude-standard").split("\0")[:-1])
    emit(ReviewerProgress(entrant.strategy, "working", "implementing"))
    prompt = f"{strategy.prompt}\n\nImplement the plan in {work.plan.path}.".strip()
    given = {"PROMPT": prompt, "MODEL": strategy.model, "PLAN": work.plan.path}
    with tempfile.TemporaryFile() as stdin:
        stdin.write(f"{prompt}\n\n{work.plan.source}".encode())
        stdin.seek(0)
        env = os.environ | {f"WORKBENCH_{key}": value for key, value in given.items()}
        command = ["bash", "-c", strategy.command]
        done = run_process(command, root, strategy.timeout, env=env, stdin=stdin, stop=stop)
    root.with_suffix(".log").write_text(done.output)
    if done.exit != 0:
        last = shorten(redact(done.output.strip().rpartition("\n")[2]), 200)
        entrant.error = "it was stopped" if done.exit is None else f"exit {done.exit}: {last}"
    _commit(work, inner, prepared)
    emit(
        ReviewerProgress(
            entrant.strategy, "failed" if entrant.error else "done", entrant.error, done.seconds
        )
    )


def _commit(work: PlannedWork, inner: Repository, prepared: set[str]) -> None:
    """Leave out what was laid over or set up: it would collide with the person's own copy."""
    tests = work.protected_files
    untouched = {
        path
        for path in tests
        if (inner.root / path).is_file()
        and file_hash((inner.root / path).read_bytes()) == tests[path]
    }
    ours = sorted({work.plan.path, HOME, *(prepared - set(tests)), *untouched})
    inner.git("add", "--all")
    inner.git(
        *("--literal-pathspecs", "reset", "--quiet", str(work.repo.head)),
        *("--pathspec-from-file=-", "--pathspec-file-nul"),
        stdin=join_paths(ours),
    )
    message = f"Implement {work.plan.title}"
    identity = {} if inner.try_git("config", "user.email") else _COMMITTER
    # Two strategies may do the same work in the same second, and must still be two commits.
    body = ("-m", message, "-m", inner.branch)
    inner.git("commit", "--quiet", "--allow-empty", "--no-gpg-sign", *body, env=identity)
