"""falsify and verify."""

from pathlib import Path

import click

from workbench.cli.common import (
    approve_option,
    ask_approval,
    begin,
    conclude,
    plan_argument,
    say_next,
    slice_option,
)
from workbench.cli.live import LiveProgress
from workbench.cli.output import agrees, json_option, say, say_json
from workbench.contract import falsify as falsifying
from workbench.contract import verify as verifying
from workbench.contract.run import outputs_of
from workbench.contract.workspace import Workspace
from workbench.domain.criteria import CheckResult
from workbench.marks import MARKS
from workbench.store.events import Ran
from workbench.text import counted, listed

_jobs = click.option(
    "--jobs", type=click.IntRange(1, 256), default=1, help="Run this many checks side by side."
)
_TAIL_LINES, _MOST_TAILS = 12, 3


@click.command()
@plan_argument
@approve_option
@click.option(
    "--at", metavar="REF", help="Run on this earlier commit, with today's protected tests."
)
@click.option("--guard", "guards", multiple=True, metavar="ID", help="Treat this check as a guard.")
@click.option("--guard-green", is_flag=True, help="Treat every already-green check as a guard.")
@_jobs
@json_option
def falsify(
    plan: Path | None,
    yes: bool,
    at: str | None,
    guards: tuple[str, ...],
    guard_green: bool,
    jobs: int,
    as_json: bool,
) -> int:
    """Holds when no change criterion passes and every guard does.

    The two guard options are for plans whose form has no Kind to write.
    """
    work = begin(plan, as_json)
    work.require_contract()
    if guards:
        falsifying.treat_as_guards(work, work.select(guards))
    ask_approval(work, falsifying.commands_to_approve(work, at), yes)
    with LiveProgress() as emit:
        found = falsifying.falsify(work, emit, at=at, jobs=jobs)
    offered = listed(criterion.id for criterion in found.could_be_guards)
    if offered and (guard_green or (not yes and agrees(f"Already green: {offered}. Guards?"))):
        falsifying.treat_as_guards(work, found.could_be_guards)
        found = falsifying.current_falsification(work) or found
    if as_json:
        _say_run(work, found.ran, found.objections, found.labels)
        return int(not found.holds)
    _say_results(found.ran, found.labels)
    weak = f" {listed(c.id for c in found.weak)} only weakly: no test failed." if found.weak else ""
    success = (
        f"The checks can fail.{weak}" if found.rows else "Nothing ran: every criterion is manual."
    )
    code = conclude(found.objections, success)
    if found.could_be_guards:
        say("  If they should stay green throughout, pass ", ("--guard-green", "code"), ".")
    say_next(work)
    return code


@click.command()
@plan_argument
@approve_option
@click.option("--write", is_flag=True, help="Fill in the plan's Status and Evidence cells.")
@click.option("--only", multiple=True, metavar="ID", help="Only this criterion.")
@slice_option
@_jobs
@json_option
def verify(
    plan: Path | None,
    yes: bool,
    write: bool,
    only: tuple[str, ...],
    slice_name: str,
    jobs: int,
    as_json: bool,
) -> int:
    """Holds when all of them pass. The run is recorded either way."""
    work = begin(plan, as_json)
    work.require_contract()
    only = tuple(name.strip() for names in only for name in names.split(","))
    ask_approval(work, verifying.commands_to_approve(work, work.select(only, slice_name)), yes)
    with LiveProgress() as emit:
        found = verifying.verify(
            work, emit, only=only, slice_name=slice_name, write=write, jobs=jobs
        )
    labels = {result.id: str(result.outcome) for result in found.ran.results}
    if as_json:
        _say_run(work, found.ran, found.objections, labels)
        return int(not found.holds)
    _say_results(found.ran, labels)
    _say_tails(work, found.ran)
    return conclude(found.objections, f"{counted(len(labels), 'check')} passed.")


def _say_results(ran: Ran, labels: dict[str, str]) -> None:
    names, states = (max(map(len, column), default=0) for column in (labels, labels.values()))
    for result in ran.results:
        label = labels[result.id]
        symbol, tone = MARKS[label]
        heading = (f"{symbol} {result.id:{names}}  {label:{states}}", tone)
        say(heading, f"  {result.line}", (result.aside and f"  ({result.aside})", "quiet"))
    if ran.artifacts:
        say((f"Made by the checks, and not counted as code: {listed(ran.artifacts)}.", "quiet"))


def _say_tails(work: Workspace, ran: Ran) -> None:
    red = [result.id for result in ran.results if result.outcome != "pass"][:_MOST_TAILS]
    outputs = outputs_of(work, ran.run) if red else {}
    for name in red:
        if len(lines := outputs.get(name, "")[-4000:].strip().split("\n")) > 1:
            say((f"\n{name} ended with:\n  " + "\n  ".join(lines[-_TAIL_LINES:]) + "\n", "quiet"))


def _say_run(work: Workspace, ran: Ran, objections: list[str], labels: dict[str, str]) -> None:
    def row(result: CheckResult) -> dict[str, object]:
        keys = ("id", "outcome", "exit", "line", "why", "seconds")
        return {key: getattr(result, key) for key in keys} | {"reading": labels[result.id]}

    say_json(
        holds=not objections,
        reasons=objections,
        criteria=list(map(row, ran.results)),
        manual=[criterion.id for criterion in work.criteria if not criterion.command],
        tree=ran.tree,
        retroactive=ran.at is not None,
        rewrote=ran.rewrote,
        artifacts=list(ran.artifacts),
    )
