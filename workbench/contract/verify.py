"""Run the checks on the current code, and record the results."""

from msgspec import Struct

from workbench.contract.recorded_runs import void_message
from workbench.contract.run import commands_of, run_here
from workbench.files import write_atomically
from workbench.plan.claims import as_evidence
from workbench.plan.model import Criterion
from workbench.plan.read import load_plan
from workbench.progress import Emit, Notice, ignore
from workbench.store.check_history import Retest
from workbench.store.events import Pinned, Ran
from workbench.text import counted, listed, printable
from workbench.work.model import PlannedWork
from workbench.work.selection import select
from workbench.work.terms import require_contract


class Verification(Struct):
    ran: Ran
    objections: list[str]

    @property
    def holds(self) -> bool:
        return not self.objections


def verify(
    work: PlannedWork,
    emit: Emit = ignore,
    *,
    only: tuple[str, ...] = (),
    slice_name: str = "",
    write: bool = False,
    jobs: int = 1,
) -> Verification:
    require_contract(work.plan)
    criteria = [criterion for criterion in select(work, only, slice_name) if criterion.command]
    if not criteria:
        objection = "Nothing ran: every criterion is manual. A person signs those with `sign`."
        return Verification(Ran("verify", "", "", "", []), [objection])
    ran = run_here(work, "verify", criteria, emit, jobs)
    if write and not ran.rewrote:
        _write_claims(work, ran, emit)
    if work.state.frozen and not ran.rewrote:
        _pin_new_files(work, emit)
        _retest_weak_reds(work, criteria, emit)
    return Verification(ran, _objections(work, ran))


def commands_to_approve(work: PlannedWork, criteria: list[Criterion]) -> list[str]:
    return commands_of(criteria, work.config.setup if work.state.checks.may_retest else None)


def _objections(work: PlannedWork, ran: Ran) -> list[str]:
    objections = []
    if ran.rewrote:
        objections.append(void_message(ran))
    if ran.not_passing:
        objections.append(f"Not passing: {listed(result.id for result in ran.not_passing)}.")
    if work.state.checks.retests(Retest.PASSED_AT_BASE):
        # Imported late: working out blockers takes modules that an ordinary run never needs.
        from workbench.contract.blockers import hollow

        objections += [blocker.message for blocker in hollow(work.state)]
    return objections


def _write_claims(work: PlannedWork, ran: Ran, emit: Emit) -> None:
    from workbench.plan.write_claims import takes_claim, with_claims

    # Someone may have edited the plan while the checks ran.
    plan = load_plan(work.repo.root, work.plan.path)
    results = {(result.id, result.check_hash): result for result in ran.results}
    claims = {}
    for criterion in filter(takes_claim, plan.criteria):
        result = results.get((criterion.id, criterion.check_hash))
        if result:
            status = "pass" if result.passed else "fail"
            evidence = as_evidence(criterion.command or "", printable(result.line))
            claims[criterion.id] = (status, evidence)
    if claims and not plan.problems:
        write_atomically(work.repo.root / plan.path, with_claims(plan, claims).encode())
    if len(claims) < len(results):
        left_out = counted(len(results) - len(claims), "result")
        advice = "`workbench draft` adds a native table."
        if plan.dialect == "native":
            advice = "To have them written, add those two columns."
        emit(Notice(f"No Status and Evidence cells for {left_out}; the ledger has them. {advice}"))


def _passes_now(work: PlannedWork, criterion: Criterion) -> bool:
    return work.state.checks.just_passed(criterion.id, criterion.check_hash, work.change.tree)


def _pin_new_files(work: PlannedWork, emit: Emit) -> None:
    """A protected file that is new since the freeze is locked once the checks that use it pass."""
    locked = work.state.locked_files
    ready = {}
    for path, content in work.protected_files.items():
        if path in locked:
            continue
        naming_it = [criterion for criterion in work.checked if path in (criterion.command or "")]
        if all(_passes_now(work, criterion) for criterion in naming_it or work.checked):
            ready[path] = content
    if ready:
        work.ledger.record(Pinned(ready))
        emit(Notice(f"Pinned {listed(ready)}: changing that is drift from now on."))


def _retest_weak_reds(work: PlannedWork, criteria: list[Criterion], emit: Emit) -> None:
    waiting = set(work.state.checks.retests())
    owed = [each for each in criteria if each.id in waiting and _passes_now(work, each)]
    if owed:
        from workbench.contract.worktree import run_at

        names = listed(criterion.id for criterion in owed)
        emit(Notice(f"{names}: checking that the new tests can fail."))
        run_at(work, "retest", work.change.base, owed, ignore)
