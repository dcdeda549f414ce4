"""Run the checks on the current code, and record the results."""

from msgspec import Struct

from workbench.contract.bent_tests import bent_tests, standing
from workbench.contract.kept_tests import write_beside_ledger
from workbench.contract.recorded_runs import void_message
from workbench.contract.run import commands_of, run_here
from workbench.domain.blockers import Blocker, BlockerKind
from workbench.domain.crossing import Crossing
from workbench.files import write_atomically
from workbench.plan.claims import as_evidence
from workbench.plan.inspections import only_inspects
from workbench.plan.model import Criterion
from workbench.plan.read import load_plan
from workbench.progress import Emit, Notice, ignore
from workbench.store.events import Ran
from workbench.text import counted, listed, printable
from workbench.work.model import PlannedWork
from workbench.work.selection import select
from workbench.work.terms import require_contract


class Verification(Struct):
    ran: Ran
    objections: list[str]
    """To the run itself."""
    crossings: dict[str, Crossing] = {}
    """By criterion, less whatever a person has accepted."""
    blockers: list[Blocker] = []
    """What those show."""

    @property
    def holds(self) -> bool:
        return not (self.objections or self.blockers)

    @property
    def is_incomplete(self) -> bool:
        """Nothing is known to be wrong, but a scratch copy did not work."""
        kinds = {blocker.kind for blocker in self.blockers}
        return not self.objections and kinds == {BlockerKind.COPY_FAILED}


def verify(
    work: PlannedWork,
    emit: Emit = ignore,
    *,
    only: tuple[str, ...] = (),
    slice_name: str = "",
    write: bool = False,
    jobs: int = 1,
    afresh: bool = False,
) -> Verification:
    require_contract(work.plan)
    criteria = [criterion for criterion in select(work, only, slice_name) if criterion.command]
    if not criteria:
        objection = "Nothing ran: every criterion is manual. A person signs those with `sign`."
        return Verification(Ran("verify", "", "", "", []), [objection])
    ran = run_and_cross(work, criteria, emit, jobs, afresh)
    for kept in work.state.baselines.versions:
        write_beside_ledger(work.repo, kept)  # A `git clean` may have taken them.
    if write and not ran.rewrote:
        _write_claims(work, ran, emit)
    crossings = {}
    for result in ran.results:
        if result.crossing:
            crossings[result.id] = standing(work, result, result.crossing)
    return Verification(ran, _objections(ran), crossings, work.addressed(bent_tests(crossings)))


def run_and_cross(
    work: PlannedWork, criteria: list[Criterion], emit: Emit, jobs: int, afresh: bool
) -> Ran:
    """With `afresh`, no earlier crossed run is taken on trust."""
    ran, runs = run_here(work, "verify", criteria, emit, jobs)
    passed = [
        (criterion, run)
        for criterion, run in zip(criteria, runs, strict=True)
        if run.result.passed and not only_inspects(criterion.command or "")
    ]
    try:
        if passed and work.state.frozen and not ran.rewrote:
            from workbench.contract.crossing.cross import cross

            cross(work, passed, ran.artifacts, emit, afresh)
    finally:
        # A pass that was not crossed is no evidence, but a failure beside it is.
        work.ledger.record(ran)
    return ran


def commands_to_approve(work: PlannedWork, criteria: list[Criterion]) -> list[str]:
    return commands_of(criteria, work.config.setup if work.state.frozen else None)


def _objections(ran: Ran) -> list[str]:
    objections = []
    if ran.rewrote:
        objections.append(void_message(ran))
    if ran.not_passing:
        objections.append(f"Not passing: {listed(result.id for result in ran.not_passing)}.")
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
