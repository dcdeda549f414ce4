"""assess and status."""

from pathlib import Path

import click

from workbench.cli.common import open_work, say_blockers, say_crossings
from workbench.cli.options import (
    plan_argument,
    slice_option,
)
from workbench.cli.output import (
    exit_code,
    json_option,
    say,
    say_done,
    say_json,
    say_next,
    say_warning,
)
from workbench.contract import assess as assessing
from workbench.contract.assess import Assessment
from workbench.contract.drift import Drift, Edit
from workbench.contract.sign_off import undecided
from workbench.domain.blockers import reasons
from workbench.domain.crossing import named_tests
from workbench.marks import MARKS, Piece
from workbench.store.ledger import PlanLedger
from workbench.text import counted, marked_word_diff
from workbench.work.model import PlannedWork, open_planned
from workbench.work.terms import require_contract


@click.command()
@plan_argument
@slice_option
@json_option
def assess(plan: Path | None, slice_name: str, as_json: bool) -> int:
    """Runs nothing. Holds when the contract is frozen, undrifted and wholly verified."""
    work = open_work(plan, as_json)
    if work.state.frozen is None:
        require_contract(work.plan)
    assessment = assessing.assess(work, slice_name)
    if as_json:
        say_json(**_as_json(assessment), blockers=assessment.blockers)
        return exit_code(assessment.holds)
    _say_rows(assessment)
    say_crossings(assessment.crossings)
    say_blockers(assessment.blockers)
    if assessment.holds:
        say_done("Every criterion is verified on the current code.")
    return exit_code(assessment.holds)


@click.command()
@plan_argument
@json_option
def status(plan: Path | None = None, as_json: bool = False) -> None:
    """Exits 0 whatever the stage; `assess` and `gate` give verdicts."""
    work = open_work(plan, as_json)
    if as_json:
        _say_status_json(work)
    else:
        _say_status(work)


def finish(ledger: PlanLedger, message: str, as_json: bool) -> None:
    """End a command that changed the plan's state."""
    if as_json:
        _say_status_json(open_planned(ledger))
    else:
        say_done(message)


def say_drift(drifts: list[Drift]) -> None:
    for drift in drifts:
        change = (drift.change.upper(), "bad") if drift.stands_out else (drift.change, "warn")
        say(("Δ ", "warn"), f"{drift.subject} ", change)
        for edit in drift.edits:
            say((f"    {edit.field}: ", "quiet"), *_marked_words(edit))


def _marked_words(edit: Edit) -> list[Piece]:
    tones = {"same": "", "old": "bad", "new": "good"}
    return [(words, tones[side]) for side, words in marked_word_diff(edit.old, edit.new)]


def _say_status(work: PlannedWork) -> None:
    from workbench.status.overview import Overview
    from workbench.status.stages import stages_of

    overview = Overview(work)
    say((work.plan.title, "strong"), (f"  {work.plan.path}", "quiet"))
    rail: list[Piece] = []
    for number, stage in enumerate(stages_of(overview), 1):
        rail += [f"{number} {stage.name}", (f" {stage.mark}".rstrip(), stage.tone), "   "]
    say(*rail)
    if work.state.frozen:
        _say_rows(overview.assessment)
    waiting = undecided(work)
    if waiting:
        say_warning(f"{counted(len(waiting), 'auto-decided choice')} to see: workbench decide")
    restored = work.ledger.tip.restored
    if restored:
        say_warning(f"{counted(restored, 'event')} missing from the ledger came from its journal.")
    say_next(overview.next.text, overview.next_command)


def _say_rows(assessment: Assessment) -> None:
    width = max((len(row.criterion.id) for row in assessment.rows), default=0)
    for row in assessment.rows:
        symbol, tone = MARKS[row.verdict]
        heading = f"{symbol} {row.criterion.id:{width}}  {row.verdict:12}"
        flaky = "  flaky: it passed and failed on this code" if row.flaky else ""
        say((heading, tone), f"  {row.why}", (flaky, "warn"))
    say_drift(assessment.drifts)


def _as_json(assessment: Assessment) -> dict[str, object]:
    return {
        "holds": assessment.holds,
        "reasons": reasons(assessment.blockers),
        "drifted": bool(assessment.drifts),
        "drift": assessment.drifts,
        "tests": named_tests(assessment.crossings.values()),
        "criteria": [
            {"id": row.criterion.id, "verdict": row.verdict, "why": row.why, "flaky": row.flaky}
            for row in assessment.rows
        ],
    }


def _say_status_json(work: PlannedWork) -> None:
    from workbench.gate.receipt import valid_receipt
    from workbench.status.overview import Overview
    from workbench.status.stages import stages_of

    overview = Overview(work)
    step = overview.next
    say_json(
        plan=work.plan.path,
        stage=step.stage.lower(),
        stages={stage.name.lower(): stage.mark for stage in stages_of(overview)},
        next={
            "stage": step.stage,
            "text": step.text,
            "command": overview.next_command,
            "actor": step.actor,
        },
        frozen=work.state.frozen_hash or None,
        receipt=valid_receipt(work, overview.assessment),
        **_as_json(overview.assessment),
        blockers=overview.blockers,
    )
