"""list, log, use, close and mv."""

from pathlib import Path

import click

from workbench.cli.common import FILE, begin, plan_argument
from workbench.cli.output import json_option, say, say_json
from workbench.cli.status import finish
from workbench.contract import plans
from workbench.contract.workspace import Workspace
from workbench.git.repository import Repository
from workbench.status.listing import summarise_plans
from workbench.status.timeline import timeline


@click.command("list")
@json_option
def list_plans(as_json: bool = False) -> None:
    summaries = summarise_plans(Repository(Path.cwd()))
    if as_json:
        say_json(plans=summaries)
        return
    width = max((len(each.path) for each in summaries), default=0)
    for each in summaries:
        name = f"{'▸' if each.active else ' '} {each.path:{width}}"
        say((name, "strong"), f"  {each.stage:8}  ", (each.next, "quiet"))
    if not summaries:
        say("No plans yet. Start one with ", ("workbench new TITLE", "code"), ".")


@click.command()
@plan_argument
@json_option
def log(plan: Path | None, as_json: bool) -> None:
    work = begin(plan, as_json)
    moments = timeline(work)
    if as_json:
        say_json(events=moments, damage=[each.problem for each in work.damage])
        return
    for moment in moments:
        say((moment.at, "quiet"), (f"  {moment.type:9}", "strong"), f"  {moment.text}")
    for damage in work.damage:
        say(("✗ ", "bad"), damage.problem)
    if not moments:
        say(f"Nothing is recorded for {work.plan.path} yet.")


@click.command()
@click.argument("plan", type=FILE)
@json_option
def use(plan: Path, as_json: bool) -> None:
    work = begin(plan, as_json)
    plans.use(work)
    finish(work, f"Commands on this branch now mean {work.path}.", as_json)


@click.command()
@plan_argument
@click.option("--reason", default="", help="Why.")
@json_option
def close(plan: Path | None, reason: str, as_json: bool) -> None:
    """Its ledger stays."""
    work = begin(plan, as_json)
    plans.close(work, reason)
    if as_json and not (work.repo.root / work.path).exists():
        say_json(plan=work.path, drifted=True, criteria=[])
    else:
        finish(work, f"Closed {work.path}.", as_json)


@click.command()
@click.argument("old", type=FILE)
@click.argument("new", type=click.Path(path_type=Path))
@json_option
def mv(old: Path, new: Path, as_json: bool) -> None:
    """If the file was renamed already, only the ledger moves."""
    work = begin(old, as_json)
    path = work.repo.relative(new / old.name if new.is_dir() else new)
    plans.move(work, path)
    finish(Workspace(work.repo, path), f"Moved {work.path} to {path}.", as_json)
