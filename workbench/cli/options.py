"""The arguments and options that several commands take."""

from pathlib import Path

import click

REVIEWERS = "anthropic[:MODEL], claude-cli[:MODEL], openai:MODEL, bedrock:MODEL, vertex, rules"
FILE = click.Path(path_type=Path, dir_okay=False)

plan_argument = click.argument("plan", required=False, type=FILE)
plan_option = click.option("--plan", type=FILE, help="The plan, if not the active one.")
plan_and_id_argument = click.argument("words", metavar="[PLAN] ID", nargs=-1, required=True)
approve_option = click.option("--yes", is_flag=True, help="Approve the plan's commands.")
slice_option = click.option("--slice", "slice_name", default="", help="Only this slice.")
reviewer_option = click.option(
    "--reviewer", "reviewers", multiple=True, metavar="NAME", help=f"One of {REVIEWERS}."
)
tier_option = click.option(
    "--tier",
    type=click.Choice(["skeptic", "panel", "workflow"]),
    help="One reviewer, three, or one for each lens with a second opinion on each finding.",
)
cost_option = click.option(
    "--max-cost",
    type=click.FloatRange(0, min_open=True),
    metavar="DOLLARS",
    help="The spending cap.",
)


def plan_and_id(words: tuple[str, ...]) -> tuple[Path | None, str]:
    """Click cannot put an optional argument before a required one."""
    match words:
        case (name,):
            return None, name
        case (plan, name):
            return Path(plan), name
    raise click.UsageError("Give one ID, after the plan if you name it.")
