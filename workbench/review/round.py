"""One round of review, from the permission to start it to its findings in the ledger."""

import os

from msgspec.structs import replace

from workbench.errors import BadInput, Refused
from workbench.models.choose import connect
from workbench.plan.blanking import plan_version
from workbench.progress import Emit, Notice, ignore
from workbench.review.announce import announce
from workbench.review.bundle import Options
from workbench.review.loop import looks_too_clean, why_stopped
from workbench.review.prepared import PreparedRound
from workbench.review.runner import RoundRunner
from workbench.review.tracking import conclude
from workbench.store.events import Opened
from workbench.store.gate_file import gate_hash
from workbench.store.review_history import Round
from workbench.work.model import Work
from workbench.work.plan_versions import store_plan


class OverBudget(BadInput):
    pass


def review(work: Work, options: Options, emit: Emit = ignore) -> Round:
    return run_round(PreparedRound(work, options), emit)


def run_round(prepared: PreparedRound, emit: Emit = ignore) -> Round:
    """The round is complete only if every reviewer, and every refuter, gave a usable answer."""
    work = prepared.work
    _require_permission(prepared)
    announce(prepared, emit)
    backends = {name: connect(model, prepared.config) for name, model in prepared.models.items()}
    opened = _open_or_resume(prepared)
    findings = RoundRunner(prepared, opened, backends, emit).collect_findings()
    if findings is not None:
        work.ledger.record(conclude(work.state, opened, findings, prepared.bundle))
        if looks_too_clean(work.state):
            emit(Notice("Three rounds running found nothing. Try another --reviewer or --tier."))
    return work.state.rounds[opened.round]


def _require_permission(prepared: PreparedRound) -> None:
    stopped = why_stopped(prepared.work.state, prepared.bundle.slice)
    if stopped:
        raise Refused(
            f"The loop is stopped: {stopped}. A person should look at the findings, and then run "
            "`workbench continue` to allow more rounds."
        )
    cost = f"This would use {prepared.summary}."
    if prepared.needs_consent:
        raise BadInput(f"{cost} Pass --yes to consent to that cost.")
    if prepared.estimate.dollars > prepared.cap:
        raise OverBudget(f"{cost} Raise the cap with --max-cost DOLLARS.")


def _open_or_resume(prepared: PreparedRound) -> Opened:
    """An incomplete round that differs from this one only in its name is taken up again."""
    opened = _opening(prepared)
    latest = prepared.work.state.latest_round
    if latest and not latest.completed and replace(latest.opened, round=opened.round) == opened:
        return latest.opened
    prepared.work.ledger.record(opened)
    return opened


def _opening(prepared: PreparedRound) -> Opened:
    work = prepared.work
    bundle = prepared.bundle
    opened = Opened(
        round=os.urandom(6).hex(),
        scope=work.state.scope,
        packs=[pack.name for pack in bundle.packs],
        tier=prepared.tier,
        seats=prepared.seats,
        tree=work.change.tree,
        base=bundle.base,
        plan=plan_version(work.plan) if work.plan else "",
        contract=work.state.frozen_hash,
        gate=gate_hash(work.repo, work.config),
        inputs=prepared.inputs,
        slice=bundle.slice,
        partial=bundle.why_partial() or "",
        withheld=bundle.withheld,
        rules={each.policy.name: each.sent for each in bundle.conventions},
        left_out={each.policy.name: each.left_out for each in bundle.conventions if each.left_out},
    )
    if work.plan and not work.state.frozen:
        opened.text = store_plan(work.repo, work.plan)
    return opened
