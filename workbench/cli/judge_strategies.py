"""judge route, lessons and promote: what the competitions so far say about the strategies."""

from pathlib import Path
from random import Random

import click
from msgspec.structs import asdict

from workbench.cli.common import open_work
from workbench.cli.judge_options import kind_option
from workbench.cli.options import plan_argument
from workbench.cli.output import json_option, say, say_done, say_json
from workbench.git.repository import repository_here
from workbench.judge import routing, strategies
from workbench.judge.kinds import kind_of
from workbench.judge.records import TaskKind
from workbench.judge.store import JudgeStore


@click.command()
@plan_argument
@kind_option
@click.option("--seed", type=int, help="Make the draw repeatable.")
@json_option
def route(plan: Path | None, kind: TaskKind | None, seed: int | None, as_json: bool) -> None:
    """Say which strategy to use for a plan, or to compete.

    It counts the contract, people's labels, and a judge only while that judge is trusted.
    """
    kind = kind or kind_of(open_work(plan, as_json))
    tallies = routing.tally(JudgeStore(repository_here()), kind)
    chosen = routing.route(kind, tallies, strategies.load_strategies(), Random(seed))
    if as_json:
        say_json(**asdict(chosen))
        return
    width = max(map(len, chosen.strategies))
    for name, tally in chosen.strategies.items():
        say(
            f"{name:{width}}  {tally.wins:3} won  {tally.losses:3} lost",
            (f"  drew {tally.sample:.2f}", "quiet"),
        )
    say(f"For {kind}: ", (chosen.route, "strong"), (f"  {chosen.why}", "quiet"))


@click.command("lessons")
@json_option
def list_insights(as_json: bool) -> None:
    """List why judges preferred one strategy's work."""
    insights = strategies.insights(JudgeStore(repository_here()))
    if as_json:
        say_json(lessons=insights)
        return
    if not insights:
        say("None yet. They come from `workbench judge compete`.")
    for insight in insights:
        outcome = f"  {insight.winner} over {insight.loser}"
        say((insight.id, "strong"), outcome, (f"  {insight.kind}", "quiet"))
        say(f"        {insight.reasons}")


@click.command()
@click.argument("insight_id", metavar="LESSON")
@click.argument("name")
def promote(insight_id: str, name: str) -> None:
    """Make a new strategy of a lesson and the one that won it."""
    path = strategies.promote(JudgeStore(repository_here()), insight_id, name)
    say_done(f"Wrote {path}. Read its prompt before you use it.")
