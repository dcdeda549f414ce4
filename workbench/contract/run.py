"""Run a plan's checks on the working tree, and record what happened."""

import os
from threading import Event
from typing import Literal

from workbench.contract.check import CheckEnv, run_check
from workbench.contract.workspace import Workspace
from workbench.domain.criteria import CheckResult
from workbench.errors import BadInput
from workbench.git.file_changes import changes_between
from workbench.plan.model import Criterion
from workbench.progress import Emit
from workbench.store import cache
from workbench.store.approvals import unapproved
from workbench.store.events import Ran
from workbench.text import counted

KEPT_OUTPUT_PER_RUN = 64 << 20


def require_approval(work: Workspace, commands: list[str]) -> None:
    if pending := unapproved(work.repo, commands):
        raise BadInput(
            f"{work.path}: {counted(len(pending), 'command')} not approved yet. "
            "Read them with `workbench show`, then pass --yes."
        )


def commands_of(criteria: list[Criterion], setup: str | None = None) -> list[str]:
    return list(filter(None, [setup, *(criterion.command for criterion in criteria)]))


def run_all(
    work: Workspace, bench: CheckEnv, criteria: list[Criterion], jobs: int
) -> tuple[str, list[CheckResult]]:
    """The run's name, under which its outputs are cached, and its results."""
    outputs: dict[str, str] = {}
    share = KEPT_OUTPUT_PER_RUN // max(len(criteria), 1)

    def run(criterion: Criterion) -> CheckResult:
        result, output = run_check(bench, criterion)
        outputs[criterion.id] = output[-share:]
        return result

    if jobs == 1:
        results = [run(criterion) for criterion in criteria]
    else:
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(jobs)
        try:
            results = list(pool.map(run, criteria))
        finally:
            bench.stop.set()
            pool.shutdown(cancel_futures=True)
    name = os.urandom(8).hex()
    cache.save(work.repo, "outputs", name, outputs)
    return name, results


def outputs_of(work: Workspace, run: str) -> dict[str, str]:
    return cache.load(work.repo, "outputs", run, dict[str, str]) or {}


def run_here(
    work: Workspace,
    step: Literal["falsify", "verify"],
    criteria: list[Criterion],
    emit: Emit,
    jobs: int = 1,
) -> Ran:
    require_approval(work, commands_of(criteria))
    contract, before = work.contract_as_run, work.tree
    bench = CheckEnv(work.repo.root, work.config.timeout, emit, Event())
    name, results = run_all(work, bench, [each for each in criteria if each.command], jobs)
    changes = changes_between(work.repo, before, work.hash_code())
    made = {change.path: change.blob for change in changes if change.status == "A"}
    if made:
        # A tracked file that a check puts back is code, not a by-product.
        tracked = set(work.repo.git("ls-files", "-z").split("\0"))
        made = {path: blob for path, blob in made.items() if path not in tracked}
    rewrote = [change.path for change in changes if change.path not in made]
    ran = Ran(step, name, before, contract, results, made, rewrote)
    work.record(ran)
    if rewrote:
        del work.tree
    return ran
