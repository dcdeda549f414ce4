"""Run a plan's checks on the working tree, and record what happened."""

import os
from collections.abc import Callable
from threading import Event
from typing import Literal

from workbench.contract.check import CheckEnv, run_check
from workbench.domain.criteria import CheckResult
from workbench.errors import BadInput
from workbench.git.file_changes import FileChange, changes_between
from workbench.git.repository import Repository
from workbench.plan.model import Criterion
from workbench.progress import Emit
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
) -> Ran:
    require_approval(work, commands_of(criteria))
    contract = work.contract.hash_as_run
    before = work.change.tree
    env = CheckEnv(work.repo.root, work.config.timeout, emit, Event())
    name, results = run_all(work.repo, env, criteria, jobs)
    changed = changes_between(work.repo, before, current_tree(work.ledger))
    artifacts = _artifacts_among(work.repo, changed)
    rewrote = [file.path for file in changed if file.path not in artifacts]
    ran = Ran(step, name, before, contract, results, artifacts, rewrote)
    work.ledger.record(ran)
    return ran


def run_all(
    repo: Repository, env: CheckEnv, criteria: list[Criterion], jobs: int
) -> tuple[str, list[CheckResult]]:
    """The run's name, under which its outputs are cached, and its results."""
    outputs: dict[str, str] = {}
    share = KEPT_OUTPUT_PER_RUN // max(len(criteria), 1)

    def run(criterion: Criterion) -> CheckResult:
        result, output = run_check(env, criterion)
        outputs[criterion.id] = output[-share:]
        return result

    if jobs == 1:
        results = [run(criterion) for criterion in criteria]
    else:
        results = _side_by_side(run, criteria, jobs, env.stop)
    name = os.urandom(8).hex()
    cache.save(repo, "outputs", name, outputs)
    return name, results


def _side_by_side(
    run: Callable[[Criterion], CheckResult], criteria: list[Criterion], jobs: int, stop: Event
) -> list[CheckResult]:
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
