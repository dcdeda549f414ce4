"""Run a plan's checks on the working tree."""

import os
from collections.abc import Callable
from threading import Event
from typing import Literal

from workbench.contract.check import CheckEnv, CheckRun, run_check
from workbench.errors import BadInput
from workbench.git.file_changes import FileChange, changes_between
from workbench.git.repository import Repository
from workbench.plan.model import Criterion
from workbench.progress import Emit
from workbench.runners.probes import LeaveOut, with_probes
from workbench.scratch_folders import scratch_folder
from workbench.store import cache
from workbench.store.approvals import unapproved
from workbench.store.events import Ran
from workbench.text import counted
from workbench.work.current_change import current_tree
from workbench.work.model import PlannedWork

KEPT_OUTPUT_PER_RUN = 64 << 20
_WAKE_SECONDS = 0.1


def require_approval(work: PlannedWork, commands: list[str]) -> None:
    pending = unapproved(work.repo, commands)
    if pending:
        raise BadInput(
            f"{work.plan.path}: {counted(len(pending), 'command')} not approved yet. "
            "Read them with `workbench show`, then pass --yes."
        )


def commands_of(criteria: list[Criterion], setup: str | None = None) -> list[str]:
    commands = [setup, *(criterion.command for criterion in criteria)]
    return [command for command in commands if command]


def run_here(
    work: PlannedWork,
    step: Literal["falsify", "verify"],
    criteria: list[Criterion],
    emit: Emit,
    jobs: int = 1,
) -> tuple[Ran, list[CheckRun]]:
    """The event is the caller's to record."""
    require_approval(work, commands_of(criteria))
    contract = work.contract.hash_as_run
    before = work.change.tree
    with scratch_folder("probes") as folder:
        variables = with_probes(os.environ, folder)
        env = CheckEnv(work.repo.root, work.config.timeout, emit, Event(), variables, folder)
        if step == "falsify":
            env.leave_out = LeaveOut()  # The roll call needs every test that can run.
        runs = run_all(env, criteria, jobs)
    name = save_runs(work.repo, runs)
    changed = changes_between(work.repo, before, current_tree(work.ledger))
    artifacts = _artifacts_among(work.repo, changed)
    rewrote = [file.path for file in changed if file.path not in artifacts]
    results = [run.result for run in runs]
    return Ran(step, name, before, contract, results, artifacts, rewrote), runs


def run_all(env: CheckEnv, criteria: list[Criterion], jobs: int) -> list[CheckRun]:
    share = KEPT_OUTPUT_PER_RUN // max(len(criteria), 1)

    def run(criterion: Criterion) -> CheckRun:
        done = run_check(env, criterion)
        done.output = done.output[-share:]
        return done

    if jobs == 1:
        return [run(criterion) for criterion in criteria]
    return _side_by_side(run, criteria, jobs, env.stop)


def save_runs(repo: Repository, runs: list[CheckRun]) -> str:
    """The name under which their outputs and rolls are cached."""
    name = os.urandom(8).hex()
    cache.save(repo, "outputs", name, {run.result.id: run.output for run in runs})
    rolls = {run.result.id: run.roll for run in runs if run.roll}
    if rolls:
        cache.save(repo, "rolls", name, rolls)
    return name


def _side_by_side(
    run: Callable[[Criterion], CheckRun], criteria: list[Criterion], jobs: int, stop: Event
) -> list[CheckRun]:
    from concurrent.futures import ThreadPoolExecutor, wait

    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [pool.submit(run, criterion) for criterion in criteria]
        results = []
        for future in futures:
            # A wait with no time limit can sleep through a Ctrl-C that reached another thread.
            while not future.done():
                wait([future], timeout=_WAKE_SECONDS)
            results.append(future.result())
        return results
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _artifacts_among(repo: Repository, changed: list[FileChange]) -> dict[str, str]:
    """The blob of each file that the checks made. A tracked file that one puts back is code."""
    added = [file for file in changed if file.status == "A"]
    if not added:
        return {}
    tracked = repo.tracked_files()
    return {file.path: file.blob for file in added if file.path not in tracked}
