"""assess and status."""

from pathlib import Path

import click

from workbench.cli.common import begin, conclude, plan_argument, say_next, slice_option
from workbench.cli.output import json_option, say, say_json
from workbench.contract import assess as assessing
from workbench.contract.drift import Drift
from workbench.contract.sign_off import undecided
from workbench.contract.workspace import Workspace
from workbench.gate.verdict import valid_receipt
from workbench.marks import MARKS, Piece
from workbench.status.overview import Overview
from workbench.text import counted, word_diff

_WORD_MARKS = {"same": ("{}", ""), "old": ("[-{}-]", "bad"), "new": ("{{+{}+}}", "good")}


@click.command()
@plan_argument
@slice_option
@json_option
def assess(plan: Path | None, slice_name: str, as_json: bool) -> int:
    """Runs nothing. Holds when the contract is frozen, undrifted and wholly verified."""
    work = begin(plan, as_json)
    if work.state.frozen is None:
        work.require_contract()
    found = assessing.assess(work, slice_name)
    if as_json:
        say_json(**_as_json(found))
        return int(not found.holds)
    _say_rows(found)
    return conclude(found.objections, "Every criterion is verified on the current code.")


@click.command()
@plan_argument
@json_option
def status(plan: Path | None = None, as_json: bool = False) -> None:
    """Exits 0 whatever the stage; `assess` and `gate` give verdicts."""
    work = begin(plan, as_json)
    overview = Overview(work)
    if as_json:
        _say_status_json(overview)
        return
    say((work.plan.title, "strong"), (f"  {work.path}", "quiet"))
    rail: list[Piece] = []
    for number, stage in enumerate(overview.stages, 1):
        rail += [f"{number} {stage.name}", (f" {stage.mark}".rstrip(), stage.tone), "   "]
    say(*rail)
    if work.state.frozen:
        _say_rows(overview.assessment)
    if waiting := undecided(work):
        say(
            ("! ", "warn"),
            f"{counted(len(waiting), 'auto-decided choice')} to see: workbench decide",
        )
    if restored := work.ledger.tip.restored:
        say(
            ("! ", "warn"),
            f"{counted(restored, 'event')} missing from the ledger came from its journal.",
        )
    say_next(work, overview.next)


def finish(work: Workspace, message: str, as_json: bool) -> None:
    """End a command that changed the plan's state."""
    if as_json:
        _say_status_json(Overview(work))
    else:
        say(("✓ ", "good"), message)


def say_drift(drifts: list[Drift]) -> None:
    for drift in drifts:
        change = (drift.change.upper(), "bad") if drift.stands_out else (drift.change, "warn")
        say(("Δ ", "warn"), f"{drift.subject} ", change)
        for edit in drift.edits:
            words = (
                (_WORD_MARKS[kind][0].format(text), _WORD_MARKS[kind][1])
                for kind, text in word_diff(edit.old, edit.new)
            )
            say((f"    {edit.field}: ", "quiet"), *words)


def _say_rows(found: assessing.Assessment) -> None:
    width = max((len(row.criterion.id) for row in found.rows), default=0)
    for row in found.rows:
        symbol, tone = MARKS[row.verdict]
        flaky = ("  flaky: it passed and failed on this code" if row.flaky else "", "warn")
        say((f"{symbol} {row.criterion.id:{width}}  {row.verdict:12}", tone), f"  {row.why}", flaky)
    say_drift(found.drifts)


def _as_json(found: assessing.Assessment) -> dict[str, object]:
    return {
        "holds": found.holds,
        "reasons": found.objections,
        "drifted": bool(found.drifts),
        "drift": found.drifts,
        "criteria": [
            {"id": row.criterion.id, "verdict": row.verdict, "why": row.why, "flaky": row.flaky}
            for row in found.rows
        ],
    }


def _say_status_json(overview: Overview) -> None:
    work = overview.work
    say_json(
        plan=work.path,
        stage=overview.next.stage.lower(),
        stages={stage.name.lower(): stage.mark for stage in overview.stages},
        next=overview.next,
        frozen=work.state.frozen.hash if work.state.frozen else None,
        receipt=valid_receipt(work),
        **_as_json(overview.assessment),
    )
