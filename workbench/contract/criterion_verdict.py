"""Hold the implementer's claim about each criterion against the ledger. Runs nothing."""

import functools
import re
from collections.abc import Callable
from typing import Literal

import msgspec
from msgspec import Struct

from workbench.contract.bent_tests import OwedCrossings, standing
from workbench.contract.recorded_runs import holds_quote, outputs_of
from workbench.domain.criteria import CheckResult
from workbench.domain.crossing import Crossing
from workbench.plan.claims import quoted_run
from workbench.plan.inspections import only_inspects
from workbench.plan.model import Criterion
from workbench.store.check_history import Run
from workbench.text import digest, listed, squeeze
from workbench.work.model import PlannedWork

CriterionVerdict = Literal[
    "verified", "failed", "contradicted", "weakened", "hollow", "unverified", "stale"
]
_Outputs = Callable[[str], dict[str, str]]


class Assessed(Struct):
    criterion: Criterion
    verdict: CriterionVerdict
    why: str
    run: Run | None = None
    flaky: bool = False
    crossing: Crossing | None = None
    """Of a pass on this code, less whatever a person has accepted."""
    is_uncrossed: bool = False

    @property
    def is_verified(self) -> bool:
        return self.verdict == "verified"

    @property
    def only_the_claim_is_wrong(self) -> bool:
        """The check passes on this code, and the plan's Status or Evidence does not show it."""
        passed = self.run is not None and self.run.result.passed
        return passed and not self.is_uncrossed and self.verdict in ("contradicted", "unverified")


def term_hash(criterion: Criterion) -> str:
    return digest(msgspec.json.encode(criterion.term))[:16]


def assess_criteria(work: PlannedWork, criteria: list[Criterion]) -> list[Assessed]:
    outputs = functools.cache(functools.partial(outputs_of, work.repo))
    owed = OwedCrossings(work)
    rows = []
    for criterion in criteria:
        if criterion.command:
            rows.append(_assess_check(work, criterion, outputs, owed))
        else:
            rows.append(_assess_manual(work, criterion))
    return rows


def _unverified(criterion: Criterion, why: str) -> Assessed:
    return Assessed(criterion, "unverified", f"claimed, but {why}" if criterion.claim else why)


def _assess_manual(work: PlannedWork, criterion: Criterion) -> Assessed:
    signed = work.state.signatures.get(criterion.id)
    if signed is None or signed.term != term_hash(criterion):
        return _unverified(criterion, "no person has signed it")
    if signed.tree != work.change.tree:
        return Assessed(criterion, "stale", f"the code changed after {signed.by} signed")
    return Assessed(criterion, "verified", f"signed by {signed.by}")


def _assess_check(
    work: PlannedWork, criterion: Criterion, outputs: _Outputs, owed: OwedCrossings
) -> Assessed:
    runs = work.state.checks.runs_of(criterion.id, criterion.check_hash)
    verify_runs = [run for run in runs if run.step == "verify"]
    if not verify_runs:
        return _unverified(criterion, "never verified")
    tree = work.change.tree
    if not any(run.tree == tree for run in verify_runs):
        return Assessed(criterion, "stale", "the code changed after the run", verify_runs[-1])
    on_this_code = [run for run in runs if run.tree == tree]
    latest = on_this_code[-1]
    verdict, why = _against_claim(criterion, latest, outputs)
    flaky = work.state.checks.is_flaky(criterion.id, criterion.check_hash, tree)
    row = Assessed(criterion, verdict, why, latest, flaky)
    if latest.result.passed and work.state.frozen and not only_inspects(criterion.command or ""):
        verified = [run for run in verify_runs if run.tree == tree][-1]
        _hold_to_crossing(work, row, verified.result, owed)
    return row


def _hold_to_crossing(
    work: PlannedWork, row: Assessed, result: CheckResult, owed: OwedCrossings
) -> None:
    if owed.include(result):
        row.verdict, row.why = "unverified", "it was not held to the frozen tests; verify again"
        row.is_uncrossed = True
        return
    if result.crossing is None:
        return
    crossing = standing(work, result, result.crossing)
    row.crossing = crossing
    if crossing.weakened:
        first = crossing.weakened[0]
        row.verdict, row.why = "weakened", f"{listed(first.tests, 1)} {first.what_happened}"
    elif crossing.hollow:
        row.verdict, row.why = "hollow", "it also passes at the base, without the work"
    elif crossing.trouble:
        row.verdict, row.why = "unverified", "its tests changed, and a scratch copy cannot run them"
        row.is_uncrossed = True


def _against_claim(
    criterion: Criterion, run: Run, outputs: _Outputs
) -> tuple[CriterionVerdict, str]:
    claim, result = criterion.claim, run.result
    if not result.passed:
        if claim and claim.status == "pass":
            return "contradicted", f"claimed pass, but the run says {result.outcome}: {result.line}"
        return "failed", f"{result.outcome}: {result.line}"
    if claim is None or claim.tick:
        return "verified", result.line
    if claim.status == "fail":
        return "unverified", "the run passed, but the plan says fail; `verify --write` updates it"
    quoted = quoted_run(claim.evidence)
    if quoted is None:
        return "unverified", "the claim gives no `command` → `output line`"
    command, line = quoted
    if not _ledger_shows(line, run):
        output = outputs(run.name).get(criterion.id)
        if output is None:
            return "unverified", "this run's output is not on this machine; verify again"
        if not holds_quote(output, line):
            return "contradicted", f"the output has no line '{line}'"
    if squeeze(command) != squeeze(criterion.command or ""):
        return "unverified", f"the evidence is for another command: {command}"
    return "verified", result.line


def _ledger_shows(line: str, run: Run) -> bool:
    """Whether the little that the ledger keeps of a run bears out a quoted line."""
    result = run.result
    names_exit_code = re.fullmatch(rf"exit(?: code)? {result.exit}", line) is not None
    return line == result.quoted or holds_quote(result.line, line) or names_exit_code
