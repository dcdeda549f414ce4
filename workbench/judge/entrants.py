"""Have two strategies implement one plan at once, each on a branch and in a worktree of its own."""

import os
import posixpath
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import platformdirs
from msgspec import Struct

from workbench.contract.check import CheckEnv
from workbench.contract.copies import run_setup
from workbench.contract.which_tests import halves_of, uncommitted_tests
from workbench.git.entries import is_file
from workbench.git.repository import (
    FIXED_IDENTITY,
    HOME,
    Repository,
    join_paths,
    run_git,
    split_paths,
)
from workbench.git.trees import Disk
from workbench.process import Finished, run_process
from workbench.progress import Emit, Notice, ReviewerProgress
from workbench.review.blindfold import Blindfold
from workbench.scratch.environment import environment_for
from workbench.scratch.ignored import IgnoredFiles, make_way_for
from workbench.scratch_folders import scratch_folder
from workbench.store.config import Strategy
from workbench.store.secrets import redact
from workbench.text import file_hash, shorten
from workbench.work.model import PlannedWork

_COMMITTER = {name: value for name, value in FIXED_IDENTITY.items() if not name.endswith("_DATE")}
_PROSE_SUFFIXES = (".md", ".txt", "")


class Entrant(Struct):
    strategy: str
    branch: str
    worktree: str
    error: str = ""


def run_strategies(work: PlannedWork, strategies: dict[str, Strategy], emit: Emit) -> list[Entrant]:
    """Whatever happens, the worktrees and their branches stay."""
    run_id = os.urandom(3).hex()
    folder = platformdirs.user_state_path("workbench") / "compete"
    folder = (folder / f"{work.repo.root.name}-{run_id}").resolve()
    entrants = [
        Entrant(strategy, f"compete/{run_id}/{side}", str(folder / side))
        for strategy, side in zip(strategies, "ab", strict=True)
    ]
    for entrant in entrants:
        _add_worktree(work, entrant)
        emit(Notice(f"{entrant.strategy} works on {entrant.branch}, in {entrant.worktree}."))
    stop = Event()
    with ThreadPoolExecutor(len(entrants)) as pool:
        try:
            runs = [
                pool.submit(_run, work, entrant, strategies[entrant.strategy], stop, emit)
                for entrant in entrants
            ]
            for run in runs:
                run.result()
        finally:
            stop.set()
    return entrants


def _add_worktree(work: PlannedWork, entrant: Entrant) -> None:
    """HEAD, with today's plan and tests and the project's packages, and without the gate."""
    root = Path(entrant.worktree)
    work.repo.git("worktree", "add", "--quiet", "-b", entrant.branch, str(root), "HEAD")
    worktree = Repository(root)
    hidden = _paths_to_hide(work, worktree)
    # Git overlooks a file with this flag, so its absence never becomes part of the work.
    worktree.git("update-index", "--skip-worktree", "-z", "--stdin", stdin=join_paths(hidden))
    for path in hidden:
        (root / path).unlink(missing_ok=True)
    for path in (work.plan.path, *handed_over_files(work)):
        if make_way_for(root / path, root):
            (root / path).unlink(missing_ok=True)
            shutil.copy(work.repo.root / path, root / path)
    if work.config.setup is None:
        IgnoredFiles(work.repo).lend_packages(root)


def handed_over_files(work: PlannedWork) -> dict[str, str]:
    """The hash of each protected file, and of each test that is not committed as it is."""
    tests = [file.path for file in uncommitted_tests(work, halves_of(work)) if is_file(file.after)]
    hashes = {path: file_hash((work.repo.root / path).read_bytes()) for path in tests}
    return hashes | work.protected_files


def _paths_to_hide(work: PlannedWork, worktree: Repository) -> list[str]:
    """Our own folder, the gate, and any copy of the gate."""
    blindfold = Blindfold(work, [])
    files = Disk(worktree)

    def is_gate(path: str) -> bool:
        if posixpath.splitext(path)[1] in _PROSE_SUFFIXES:
            return blindfold.is_gate(path, files.text(path))
        return blindfold.is_gate(path)

    return [path for path in worktree.files() if path.startswith(f"{HOME}/") or is_gate(path)]


def _run(work: PlannedWork, entrant: Entrant, strategy: Strategy, stop: Event, emit: Emit) -> None:
    root = Path(entrant.worktree)
    run_setup(work.config.setup, CheckEnv(root, work.config.timeout, emit, stop))
    worktree = Repository(root)
    untracked = set(split_paths(run_git(root, "ls-files", "-zo", "--exclude-standard")))
    emit(ReviewerProgress(entrant.strategy, "working", "implementing"))
    done = _run_command(work, strategy, root, stop)
    root.with_suffix(".log").write_text(done.output)
    if done.exit is None:
        entrant.error = "it was stopped"
    elif done.exit != 0:
        last_line = done.output.strip().rpartition("\n")[2]
        entrant.error = f"exit {done.exit}: {shorten(redact(last_line), 200)}"
    _commit(work, worktree, untracked)
    if entrant.error:
        emit(ReviewerProgress(entrant.strategy, "failed", entrant.error, done.seconds))
    else:
        emit(ReviewerProgress(entrant.strategy, "done", seconds=done.seconds))


def _run_command(work: PlannedWork, strategy: Strategy, root: Path, stop: Event) -> Finished:
    prompt = f"{strategy.prompt}\n\nImplement the plan in {work.plan.path}.".strip()
    told = {
        "WORKBENCH_PROMPT": prompt,
        "WORKBENCH_MODEL": strategy.model,
        "WORKBENCH_PLAN": work.plan.path,
    }
    command = ["bash", "-c", strategy.command]
    with tempfile.TemporaryFile() as stdin, scratch_folder("entrant") as folder:
        env = environment_for(work.repo.root, root, folder, work.config.setup is None) | told
        stdin.write(f"{prompt}\n\n{work.plan.source}".encode())
        stdin.seek(0)
        return run_process(command, root, strategy.timeout, env=env, stdin=stdin, stop=stop)


def _commit(work: PlannedWork, worktree: Repository, untracked_at_start: set[str]) -> None:
    """Leave out what was laid over or set up: it would collide with the person's own copy."""
    left_out = {work.plan.path, HOME}
    handed_over = handed_over_files(work)
    left_out |= untracked_at_start - set(handed_over)
    left_out |= _untouched(handed_over, worktree.root)
    worktree.git("add", "--all")
    worktree.git(
        *("--literal-pathspecs", "reset", "--quiet", str(work.repo.head)),
        *("--pathspec-from-file=-", "--pathspec-file-nul"),
        stdin=join_paths(sorted(left_out)),
    )
    identity = {} if worktree.try_git("config", "user.email") else _COMMITTER
    # Naming the branch keeps two commits apart, even of the same work in the same second.
    message = ("-m", f"Implement {work.plan.title}", "-m", worktree.branch)
    worktree.git("commit", "--quiet", "--allow-empty", "--no-gpg-sign", *message, env=identity)


def _untouched(hashes: dict[str, str], root: Path) -> set[str]:
    untouched = set()
    for path, expected in hashes.items():
        file = root / path
        if file.is_file() and file_hash(file.read_bytes()) == expected:
            untouched.add(path)
    return untouched
