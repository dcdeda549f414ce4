"""list, log, use, close and mv."""

from pathlib import Path

import click

from workbench.cli.common import open_ledger
from workbench.cli.options import (
    FILE,
    plan_argument,
)
from workbench.cli.output import (
    json_option,
    say,
    say_fault,
    say_json,
)
from workbench.cli.status import finish
from workbench.git.repository import Repository
from workbench.status.timeline import timeline
from workbench.store.ledger import PlanLedger
from workbench.work import lifecycle


@click.command("list")
@json_option
def list_plans(as_json: bool = False) -> None:
    from workbench.status.listing import summarise_plans

    summaries = summarise_plans(Repository(Path.cwd()))
    if as_json:
        say_json(plans=summaries)
        return
    width = max((len(summary.path) for summary in summaries), default=0)
    for summary in summaries:
        pointer = "▸" if summary.active else " "
        name = f"{pointer} {summary.path:{width}}"
        say((name, "strong"), f"  {summary.stage:8}  ", (summary.next, "quiet"))
    if not summaries:
        say("No plans yet. Start one with ", ("workbench new TITLE", "code"), ".")


@click.command()
@plan_argument
@json_option
def log(plan: Path | None, as_json: bool) -> None:
    ledger = open_ledger(plan, as_json)
    moments = timeline(ledger)
    problems = [damage.problem for damage in ledger.damage]
    if as_json:
        say_json(events=moments, damage=problems)
        return
    for moment in moments:
        say((moment.at, "quiet"), (f"  {moment.type:9}", "strong"), f"  {moment.text}")
    for problem in problems:
        say_fault(problem)
    if not moments:
        say(f"Nothing is recorded for {ledger.plan} yet.")


@click.command()
@click.argument("plan", type=FILE)
@json_option
def use(plan: Path, as_json: bool) -> None:
    ledger = open_ledger(plan, as_json)
    lifecycle.use(ledger)
    finish(ledger, f"Commands on this branch now mean {ledger.plan}.", as_json)


@click.command()
@plan_argument
@click.option("--reason", default="", help="Why.")
@json_option
def close(plan: Path | None, reason: str, as_json: bool) -> None:
    """Its ledger stays."""
    ledger = open_ledger(plan, as_json)
    lifecycle.close(ledger, reason)
    if as_json and not ledger.plan_exists:
        say_json(plan=ledger.plan, drifted=True, criteria=[])
    else:
        finish(ledger, f"Closed {ledger.plan}.", as_json)


@click.command()
@click.argument("old", type=FILE)
@click.argument("new", type=click.Path(path_type=Path))
@json_option
def mv(old: Path, new: Path, as_json: bool) -> None:
    """If the file was renamed already, only the ledger moves."""
    ledger = open_ledger(old, as_json, may_be_gone=True)
    path = ledger.repo.relative(new / old.name if new.is_dir() else new)
    lifecycle.move(ledger, path)
    finish(PlanLedger(ledger.repo, path), f"Moved {ledger.plan} to {path}.", as_json)
