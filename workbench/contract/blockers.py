"""Each way in which a contract can stand between the work and a pass."""

from workbench.contract.criterion_verdict import Assessed
from workbench.contract.drift import Drift
from workbench.contract.falsification import Falsification, current_falsification
from workbench.contract.freeze import has_run_since_edit, step_before_refreeze
from workbench.contract.sign_off import awaiting_acceptance
from workbench.contract.strays import stray_paths
from workbench.domain.blockers import Blocker, BlockerKind
from workbench.plan.model import Plan
from workbench.store.ledger import Ledger
from workbench.text import listed
from workbench.work.model import PlannedWork, Work

_ACCEPT = ["accept", "--reason", "TEXT"]


def unreadable_plan(plan: Plan) -> list[Blocker]:
    return [
        Blocker(
            BlockerKind.UNREADABLE_PLAN,
            [f"{plan.path}:{problem.line}"],
            f"{plan.path}:{problem.line}: {problem.message}",
            stage="Plan",
            todo=f"mend line {problem.line}: {problem.message}",
            arguments=["lint"],
        )
        for problem in plan.problems
    ]


def before_freeze(work: PlannedWork) -> list[Blocker]:
    """If the contract is not frozen: that, after whatever a freeze would be refused for."""
    if work.state.frozen:
        return []
    not_frozen = Blocker(
        BlockerKind.NOT_FROZEN,
        [work.plan.path],
        "The contract is not frozen.",
        stage="Freeze",
        todo="freeze the contract",
        arguments=["freeze"],
    )
    first = _unwritten(work.plan) or _unfalsified(work)
    return [first, not_frozen] if first else [not_frozen]


def _unwritten(plan: Plan) -> Blocker | None:
    if not plan.criteria:
        return Blocker(
            BlockerKind.NO_CRITERIA,
            [plan.path],
            "The plan has no criteria.",
            stage="Plan",
            todo="add criteria, or review the plan as it is",
            arguments=["draft"],
        )
    placeholder = plan.first_placeholder
    if placeholder:
        return Blocker(
            BlockerKind.PLACEHOLDER,
            [placeholder.id],
            f"The check of {placeholder.id} is still the template's.",
            stage="Plan",
            todo=f"write the criteria, from line {placeholder.line}",
            arguments=["lint"],
        )
    return None


def _unfalsified(work: PlannedWork) -> Blocker | None:
    falsification = current_falsification(work)
    if falsification:
        return None if falsification.holds else _falsify_failed(falsification)
    if not work.checked:
        return None
    return Blocker(
        BlockerKind.NOT_FALSIFIED,
        [criterion.id for criterion in work.checked],
        "The checks have not been seen red.",
        stage="Falsify",
        todo="prove the checks red",
        arguments=["falsify"],
    )


def _falsify_failed(falsification: Falsification) -> Blocker:
    green = [criterion.id for criterion in falsification.already_green]
    red = [criterion.id for criterion in falsification.red_guard_criteria]
    todo = falsification.objections[0]
    arguments = ["falsify"]
    if falsification.started_at:
        todo = f"falsify where the work began, or sharpen {listed(green)} (already green)"
        arguments += ["--at", falsification.started_at]
    elif green:
        todo = f"sharpen {listed(green)} (already green), then rerun"
    return Blocker(
        BlockerKind.FALSIFY_FAILED,
        [*green, *red, *falsification.ran.rewrote],
        " ".join(falsification.objections),
        stage="Falsify",
        todo=todo,
        arguments=arguments,
    )


def drift(work: PlannedWork, drifts: list[Drift]) -> list[Blocker]:
    """An agent may refreeze. Whatever that loosens then waits for a person's `accept`."""
    if not drifts:
        return []
    if has_run_since_edit(work):
        todo = "undo the drift, or refreeze with a reason"
        arguments = ["freeze", "--reason", "TEXT"]
    else:
        todo = "undo the drift, or run the checks and refreeze"
        arguments = [step_before_refreeze(work)]
    blocker = Blocker(
        BlockerKind.DRIFT,
        [each.subject for each in drifts],
        f"The contract drifted: {listed(map(str, drifts))}.",
        stage="Freeze",
        todo=todo,
        arguments=arguments,
    )
    return [blocker]


def unmet_criteria(work: PlannedWork, rows: list[Assessed]) -> list[Blocker]:
    blockers = []
    # A crossing that objects has blockers of its own.
    checked = [r for r in rows if r.criterion.command and not (r.crossing and r.crossing.objects)]
    for verdict in ("contradicted", "failed", "stale", "unverified"):
        matching = [row for row in checked if row.verdict == verdict]
        if matching:
            blockers.append(_unmet_checks(work, matching))
    unsigned = [row for row in rows if not row.criterion.command and not row.is_verified]
    if unsigned:
        blockers.append(_unsigned(unsigned))
    return blockers


def _unmet_checks(work: PlannedWork, rows: list[Assessed]) -> Blocker:
    """The rows share one verdict."""
    verdict = rows[0].verdict
    names = [row.criterion.id for row in rows]
    if all(row.only_the_claim_is_wrong for row in rows):
        todo = f"replace the claim for {listed(names)} with real evidence"
    elif verdict in ("contradicted", "failed"):
        todo = f"mend {listed(names)}, then verify"
    elif work.state.frozen and not work.change.files:
        todo = "implement the plan, then verify"
    else:
        todo = f"verify {listed(names)}"
    arguments = ["verify"]
    if any(row.only_the_claim_is_wrong for row in rows):
        arguments.append("--write")
    return Blocker(
        BlockerKind(verdict),
        names,
        f"{verdict.capitalize()}: {listed(names)}.",
        stage="Assess",
        todo=todo,
        arguments=arguments,
        details=_details(rows),
    )


def _unsigned(rows: list[Assessed]) -> Blocker:
    names = [row.criterion.id for row in rows]
    return Blocker(
        BlockerKind.UNSIGNED,
        names,
        f"Unverified until a person signs: {listed(names)}.",
        stage="Assess",
        todo=f"check {listed(names)} by hand, and sign",
        arguments=["sign", names[0]],
        details=_details(rows),
    )


def _details(rows: list[Assessed]) -> list[str]:
    return [f"{row.criterion.id} is {row.verdict}: {row.why}" for row in rows]


def flaky(work: Work, rows: list[Assessed]) -> list[Blocker]:
    names = [row.criterion.id for row in rows if row.flaky and row.is_verified]
    if not names or work.state.has_accepted_flakiness(work.change.tree):
        return []
    blocker = Blocker(
        BlockerKind.FLAKY,
        names,
        f"Flaky: {listed(names)} both passed and failed on this code.",
        stage="Assess",
        todo=f"make {listed(names)} steady, or accept that it is not",
        arguments=_ACCEPT,
    )
    return [blocker]


def damaged_ledger(ledger: Ledger) -> list[Blocker]:
    return [
        Blocker(
            BlockerKind.DAMAGED_LEDGER,
            [ledger.name],
            f"{damage.problem}. Restore the ledger, or accept the loss.",
            stage="Freeze",
            todo=f"accept or undo: {damage.problem}",
            arguments=_ACCEPT,
        )
        for damage in ledger.damage
    ]


def unaccepted(work: Work) -> list[Blocker]:
    return [
        Blocker(
            BlockerKind.UNACCEPTED,
            [what],
            f"Not accepted: {what}.",
            stage="Freeze",
            todo=f"accept or undo: {what}",
            arguments=_ACCEPT,
        )
        for what in awaiting_acceptance(work.ledger, work.config)
    ]


def outside_allow(work: Work) -> list[Blocker]:
    paths = stray_paths(work)
    if not paths:
        return []
    blocker = Blocker(
        BlockerKind.OUTSIDE_ALLOW,
        paths,
        f"Outside allow: {listed(paths)}.",
        stage="Freeze",
        todo=f"revert {listed(paths)} (outside allow)",
        arguments=["revert"],
    )
    return [blocker]
