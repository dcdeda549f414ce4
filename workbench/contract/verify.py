"""Run the checks on the current code, and record the results."""

from msgspec import Struct

from workbench.contract.falsify import void_message
from workbench.contract.run import commands_of, run_here
from workbench.contract.workspace import Workspace
from workbench.domain.criteria import CheckResult
from workbench.files import write_atomically
from workbench.plan.claims import as_evidence
from workbench.plan.model import Criterion
from workbench.plan.read import load_plan
from workbench.progress import Emit, Notice, ignore
from workbench.store.events import Pinned, Ran
from workbench.text import counted, listed, printable


class Verification(Struct):
    ran: Ran
    rows: list[tuple[Criterion, CheckResult]]
    objections: list[str]

    @property
    def holds(self) -> bool:
        return not self.objections


def verify(
    work: Workspace,
    emit: Emit = ignore,
    *,
    only: tuple[str, ...] = (),
    slice_name: str = "",
    write: bool = False,
    jobs: int = 1,
) -> Verification:
    work.require_contract()
    criteria = [each for each in work.select(only, slice_name) if each.command]
    if not criteria:
        objection = "Nothing ran: every criterion is manual. A person signs those with `sign`."
        return Verification(Ran("verify", "", "", "", []), [], [objection])
    ran = run_here(work, "verify", criteria, emit, jobs)
    objections = [void_message(ran)] if ran.rewrote else []
    if red := [result.id for result in ran.results if result.outcome != "pass"]:
        objections.append(f"Not passing: {listed(red)}.")
    if not ran.rewrote:
        if write:
            _write_verdicts(work, ran, emit)
        if work.state.frozen:
            _pin_new_files(work, emit)
            _retest_weak_reds(work, criteria, emit)
    objections += filter(None, [hollow_message(work)])
    return Verification(ran, list(zip(criteria, ran.results, strict=True)), objections)


def commands_to_approve(work: Workspace, criteria: list[Criterion]) -> list[str]:
    may_retest = work.state.weak or work.state.retests
    return commands_of(criteria, work.config.setup if may_retest else None)


def hollow_message(work: Workspace) -> str:
    if hollow := [name for name, outcome in work.state.retests.items() if outcome == "pass"]:
        return (
            f"{listed(hollow)} also passes at the base, without the work, so its test proves "
            "nothing. Mend the test and refreeze."
        )
    return ""


def _write_verdicts(work: Workspace, ran: Ran, emit: Emit) -> None:
    from workbench.plan.write_claims import takes_claim, with_claims

    # Someone may have edited the plan while the checks ran.
    plan = load_plan(work.repo.root, work.path)
    results = {(result.id, result.check_hash): result for result in ran.results}
    verdicts = {
        criterion.id: (
            "pass" if result.outcome == "pass" else "fail",
            as_evidence(criterion.command or "", printable(result.line)),
        )
        for criterion in plan.criteria
        if (result := results.get((criterion.id, criterion.check_hash))) and takes_claim(criterion)
    }
    if verdicts and not plan.problems:
        write_atomically(work.repo.root / work.path, with_claims(plan, verdicts).encode())
        del work.plan
    if skipped := len(results) - len(verdicts):
        emit(
            Notice(
                f"No Status and Evidence cells for {counted(skipped, 'result')}; the ledger "
                "has them. `workbench draft` adds a native table."
            )
        )


def _passes_now(work: Workspace, criterion: Criterion) -> bool:
    runs = work.state.runs.get(criterion.id)
    if not runs or (runs[-1].tree, runs[-1].result.check_hash) != (work.tree, criterion.check_hash):
        return False
    return runs[-1].result.outcome == "pass"


def _pin_new_files(work: Workspace, emit: Emit) -> None:
    assert work.state.frozen
    known = work.state.frozen.contract.files | work.state.pinned
    ready = {}
    for path, content in work.protected_files.items():
        if path not in known:
            users = [each for each in work.checked if path in (each.command or "")]
            if all(_passes_now(work, each) for each in users or work.checked):
                ready[path] = content
    if ready:
        work.record(Pinned(ready))
        emit(Notice(f"Pinned {listed(ready)}: changing that is drift from now on."))


def _retest_weak_reds(work: Workspace, criteria: list[Criterion], emit: Emit) -> None:
    owed = [c for c in criteria if c.id in work.state.retests and _passes_now(work, c)]
    if owed:
        from workbench.contract.worktree import run_at

        emit(Notice(f"{listed(c.id for c in owed)}: checking that the new tests can fail."))
        run_at(work, "retest", work.base, owed, ignore)
