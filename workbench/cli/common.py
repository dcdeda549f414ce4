"""What the commands about a plan share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from workbench.cli.output import agrees, mark_as_export, say
from workbench.contract.plans import open_plan
from workbench.contract.workspace import Workspace
from workbench.review.drafts import recover_drafts
from workbench.store.approvals import approve, unapproved
from workbench.text import counted

if TYPE_CHECKING:
    from workbench.status.overview import Next

REVIEWERS = "anthropic[:MODEL], claude-cli[:MODEL], openai:MODEL, bedrock:MODEL, vertex, rules"
FILE = click.Path(path_type=Path, dir_okay=False)
plan_argument = click.argument("plan", required=False, type=FILE)
plan_option = click.option("--plan", type=FILE, help="The plan, if not the active one.")
approve_option = click.option("--yes", is_flag=True, help="Approve the plan's commands.")
slice_option = click.option("--slice", "slice_name", default="", help="Only this slice.")
reviewer_option = click.option(
    "--reviewer",
    "reviewers",
    multiple=True,
    metavar="NAME",
    help=f"One of {REVIEWERS}.",
)


def begin(plan: Path | None, as_json: bool = False, *, revealing: bool = False) -> Workspace:
    """`revealing` output is marked even in a pipe, which may end in a file."""
    work = open_plan(plan)
    recover_drafts(work)
    if not as_json:
        mark_as_export(always=revealing)
    return work


def ask_approval(work: Workspace, commands: list[str], yes: bool) -> None:
    """Show the commands that have not run here before. The step itself refuses without a yes."""
    if not (pending := unapproved(work.repo, commands)):
        return
    say((f"{counted(len(pending), 'new command')} to run as you:", "strong"), err=True)
    say(("\n".join("  $ " + each.replace("\n", "\n    ") for each in pending), "code"), err=True)
    if yes or agrees("Run them?"):
        approve(work.repo, pending)


def conclude(objections: list[str], success: str) -> int:
    for objection in objections:
        say(("✗ ", "bad"), objection)
    if not objections:
        say(("✓ ", "good"), success)
    return int(bool(objections))


def plan_and_name(words: tuple[str, ...]) -> tuple[Path | None, str]:
    """Click cannot put an optional argument before a required one."""
    if len(words) > 2:
        raise click.UsageError("Give one ID, after the plan if you name it.")
    return Path(words[0]) if len(words) == 2 else None, words[-1]


def say_next(work: Workspace, step: "Next | None" = None) -> None:
    from workbench.status.overview import Overview

    step = step or Overview(work).next
    command = f"  workbench {step.command}" if step.command else ""
    say(("Next: ", "strong"), step.text, (command, "code"))
