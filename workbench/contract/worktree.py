"""Run checks on an earlier commit, with today's protected tests laid over it."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from threading import Event
from typing import Literal

from workbench.contract.check import CheckEnv, run_script
from workbench.contract.isolation import logging_imports, require_isolated, require_tools
from workbench.contract.outcome import last_line
from workbench.contract.recorded_runs import outputs_of
from workbench.contract.run import commands_of, require_approval, run_all
from workbench.domain.criteria import CheckResult
from workbench.errors import Incomplete
from workbench.git.repository import Repository, run_git
from workbench.plan.model import Criterion
from workbench.progress import CheckStarted, Emit, Notice
from workbench.store.config import CONFIG
from workbench.store.events import Ran
from workbench.work.model import PlannedWork


def run_at(
    work: PlannedWork,
    step: Literal["falsify", "retest"],
    base: str,
    criteria: list[Criterion],
    emit: Emit,
    jobs: int = 1,
) -> Ran:
    name, results = _run_in_worktree(work, base, criteria, emit, jobs)
    ran = Ran(step, name, base, work.contract.hash_as_run, results, at=base)
    require_tools(work.repo, ran.not_passing, outputs_of(work.repo, name))
    work.ledger.record(ran)
    return ran


def check_commit(work: PlannedWork, commit: str, emit: Emit) -> list[CheckResult]:
    """What the checks say of someone's work. The plan's ledger is not told."""
    _, results = _run_in_worktree(work, commit, work.checked, emit, jobs=1)
    return results


def run_setup(setup: str | None, env: CheckEnv) -> None:
    if setup is None:
        return
    env.emit(CheckStarted("setup", setup))
    finished = run_script(env, "setup", setup)
    if finished.exit != 0:
        said = last_line(finished.output)
        raise Incomplete(f"The setup command failed: {said}\nMend it in {CONFIG}.")


def lay_over(source: Path, target: Path, root: Path) -> None:
    if not target.parent.resolve().is_relative_to(root):
        raise Incomplete(f"{source} lies behind a link at that commit. Choose another commit.")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    shutil.copy(source, target)


def _run_in_worktree(
    work: PlannedWork, base: str, criteria: list[Criterion], emit: Emit, jobs: int
) -> tuple[str, list[CheckResult]]:
    repo = work.repo
    require_approval(work, commands_of(criteria, work.config.setup))
    emit(Notice(f"Running in a temporary worktree of {base[:8]}."))
    with _temporary_worktree(repo, base) as root:
        for path in work.protected_files:
            lay_over(repo.root / path, root / path, root)
        env = CheckEnv(root, work.config.timeout, emit, Event())
        run_setup(work.config.setup, env)
        log = root.with_name(root.name + ".imports")
        env.env = logging_imports(log)
        name, results = run_all(repo, env, criteria, jobs)
        require_isolated(repo, root, base, log, outputs_of(repo, name))
    return name, results


@contextlib.contextmanager
def _temporary_worktree(repo: Repository, base: str) -> Iterator[Path]:
    """`base` is a commit, or a tree that was merged onto the frozen one."""
    commit = repo.commit_of(base)
    with tempfile.TemporaryDirectory(prefix="workbench-", ignore_cleanup_errors=True) as folder:
        root = Path(folder).resolve() / repo.root.name
        repo.git("worktree", "add", "--quiet", "--detach", str(root), commit or "HEAD")
        try:
            if commit is None:
                run_git(root, "read-tree", "-u", "--reset", base)
            yield root
        finally:
            repo.try_git("worktree", "remove", "--force", str(root))
