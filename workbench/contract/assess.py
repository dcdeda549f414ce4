"""Hold the implementer's claims against the ledger. Runs nothing."""

import functools
import re
from collections.abc import Callable
from typing import Literal

import msgspec
from msgspec import Struct

from workbench.contract.check import holds_quote
from workbench.contract.drift import Drift, find_drift
from workbench.contract.run import outputs_of
from workbench.contract.verify import hollow_message
from workbench.contract.workspace import Workspace
from workbench.plan.claims import quoted_run
from workbench.plan.model import Criterion
from workbench.store.state import Run
from workbench.text import digest, listed, squeeze

Verdict = Literal["verified", "failed", "contradicted", "unverified", "stale"]


class Assessed(Struct):
    criterion: Criterion
    verdict: Verdict
    why: str
    run: Run | None = None
    flaky: bool = False


class Assessment(Struct):
    rows: list[Assessed]
    drifts: list[Drift]
    objections: list[str]

    @property
    def holds(self) -> bool:
        return not self.objections

    @property
    def verified(self) -> int:
        return sum(row.verdict == "verified" for row in self.rows)


def term_hash(criterion: Criterion) -> str:
    return digest(msgspec.json.encode(criterion.term))[:16]


def assess(work: Workspace, slice_name: str = "") -> Assessment:
    outputs = functools.cache(functools.partial(outputs_of, work))
    rows = [
        _assess_check(work, each, outputs) if each.command else _assess_manual(work, each)
        for each in work.select(slice_name=slice_name)
    ]
    drifts = find_drift(work)
    return Assessment(rows, drifts, _objections(work, rows, drifts))


def _objections(work: Workspace, rows: list[Assessed], drifts: list[Drift]) -> list[str]:
    found = [f"{work.path}:{p.line}: {p.message}" for p in work.plan.problems]
    found += [f"{each.problem}. Restore the ledger, or run `accept`." for each in work.damage]
    if work.state.frozen is None:
        found.append("The contract is not frozen.")
    if drifts:
        found.append(f"The contract drifted: {listed(map(str, drifts))}.")
    for verdict in ("contradicted", "failed", "stale", "unverified"):
        if names := [row.criterion.id for row in rows if row.verdict == verdict]:
            found.append(f"{verdict.capitalize()}: {listed(names)}.")
    shown = {row.criterion.id for row in rows if row.verdict == "verified"}
    if owed := [name for name, seen in work.state.retests.items() if not seen and name in shown]:
        found.append(f"The new tests of {listed(owed)} were never seen red. Run `verify` again.")
    return [*found, *filter(None, [hollow_message(work)])]


def _assess_manual(work: Workspace, criterion: Criterion) -> Assessed:
    signed = work.state.signatures.get(criterion.id)
    if signed is None or signed.term != term_hash(criterion):
        claimed = "claimed, but " if criterion.claim else ""
        return Assessed(criterion, "unverified", f"{claimed}no person has signed it")
    if signed.tree != work.tree:
        return Assessed(criterion, "stale", f"the code changed after {signed.by} signed")
    return Assessed(criterion, "verified", f"signed by {signed.by}")


def _assess_check(
    work: Workspace, criterion: Criterion, outputs: Callable[[str], dict[str, str]]
) -> Assessed:
    runs = [
        r
        for r in work.state.runs.get(criterion.id, [])
        if r.result.check_hash == criterion.check_hash
    ]
    verified = [run for run in runs if run.step == "verify"]
    if not verified:
        claimed = "claimed, but " if criterion.claim else ""
        return Assessed(criterion, "unverified", f"{claimed}never verified")
    if not any(run.tree == work.tree for run in verified):
        return Assessed(criterion, "stale", "the code changed after the run", verified[-1])
    current = [run for run in runs if run.tree == work.tree]
    verdict, why = _against_claim(criterion, current[-1], outputs)
    flaky = {"pass", "fail"} <= {run.result.outcome for run in current}
    return Assessed(criterion, verdict, why, current[-1], flaky)


def _against_claim(
    criterion: Criterion, run: Run, outputs: Callable[[str], dict[str, str]]
) -> tuple[Verdict, str]:
    claim, result = criterion.claim, run.result
    if result.outcome != "pass":
        if claim and claim.status == "pass":
            return "contradicted", f"claimed pass, but the run says {result.outcome}: {result.line}"
        return "failed", f"{result.outcome}: {result.line}"
    if claim is None or claim.tick:
        return "verified", result.line
    if claim.status == "fail":
        return "unverified", "the run passed, but the plan says fail; `verify --write` updates it"
    if (quoted := quoted_run(claim.evidence)) is None:
        return "unverified", "the claim gives no `command` → `output line`"
    command, line = quoted
    if line != result.quoted and not holds_quote(result.line, line) and not _is_exit(line, run):
        output = outputs(run.name).get(criterion.id)
        if output is None:
            return "unverified", "this run's output is not on this machine; verify again"
        if not holds_quote(output, line):
            return "contradicted", f"the output has no line '{line}'"
    if squeeze(command) != squeeze(criterion.command or ""):
        return "unverified", f"the evidence is for another command: {command}"
    return "verified", result.line


def _is_exit(line: str, run: Run) -> bool:
    return bool(re.fullmatch(rf"exit(?: code)? {run.result.exit}", line))
