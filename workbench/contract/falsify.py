"""Prove the checks red before the work starts."""

from workbench.contract.falsification import Falsification, read_falsification
from workbench.contract.run import commands_of, run_here
from workbench.errors import BadInput
from workbench.plan.model import Criterion
from workbench.progress import Emit, ignore
from workbench.store.events import Guarded
from workbench.store.ledger import PlanLedger
from workbench.text import listed
from workbench.work.model import PlannedWork
from workbench.work.terms import require_contract


def commands_to_approve(work: PlannedWork, at: str | None = None) -> list[str]:
    return commands_of(work.checked, work.config.setup if at or _has_started(work) else None)


def _has_started(work: PlannedWork) -> bool:
    """After a freeze we know where the work began, so the checks are falsified there."""
    return work.state.frozen is not None and bool(work.change.files)


def falsify(
    work: PlannedWork, emit: Emit = ignore, *, at: str | None = None, jobs: int = 1
) -> Falsification:
    require_contract(work.plan)
    if at or _has_started(work):
        from workbench.contract.elsewhere import falsify_at

        base = work.repo.require_commit(at) if at else work.change.base
        ran = falsify_at(work, base, emit, jobs)
    else:
        ran, _ = run_here(work, "falsify", work.checked, emit, jobs)
        work.ledger.record(ran)
    return read_falsification(work, ran)


def mark_as_guard_criteria(ledger: PlanLedger, criteria: list[Criterion]) -> None:
    native = [criterion.id for criterion in criteria if criterion.form != "foreign"]
    if native:
        raise BadInput(f"{ledger.plan}: write `guard` as the Kind of {listed(native)} in the plan.")
    ledger.record(Guarded({criterion.id: criterion.check_hash for criterion in criteria}))
