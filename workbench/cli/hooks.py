"""hook, install and doctor."""

import difflib
import os
from pathlib import Path

import click

from workbench.cli.output import agrees, json_option, say, say_json
from workbench.hooks.claude import EVENTS, run_hook
from workbench.marks import DIFF_TONES

_MARKS = {"ok": ("✓ ", "good"), "note": ("· ", "warn"), "fault": ("✗ ", "bad")}


@click.command()
@click.argument("event", type=click.Choice([*EVENTS, "pre-push"]))
@click.option(
    "--wait",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="How long `plan` waits.",
)
def hook(event: str, wait: float | None) -> int:
    """Reads the harness's JSON on stdin, and answers on stdout. `pre-push` is for git."""
    if event != "pre-push":
        return run_hook(event, wait)
    from workbench.hooks.push_check import before_push

    if missing := before_push():
        say(("✗ ", "bad"), f"{missing} `git push --no-verify` pushes it anyway.", err=True)
    return int(bool(missing))


@click.command()
@click.argument("target", type=click.Choice(["claude", "agents", "git"]))
@click.option(
    "--scope",
    type=click.Choice(["project", "local", "user"]),
    default="project",
    help="Which of Claude Code's settings files.",
)
@click.option("--undo", is_flag=True, help="Take out what this put in.")
@click.option("--yes", is_flag=True, help="Write without asking.")
def install(target: str, scope: str, undo: bool, yes: bool) -> int:
    """claude: its hooks. agents: the steps, in AGENTS.md. git: a pre-push hook.

    Shows the change first. Exits 1 if it was not agreed to.
    """
    from workbench.git.repository import Repository
    from workbench.hooks import install as installing

    if target == "claude":
        repo = None if scope == "user" else Repository(Path.cwd())
        edit = installing.for_claude(installing.claude_settings(repo, scope), undo)
    else:
        make = installing.for_agents if target == "agents" else installing.for_git
        edit = make(Repository(Path.cwd()), undo)
    name = os.path.relpath(edit.path) if edit.path.is_relative_to(Path.cwd()) else str(edit.path)
    if edit.new == edit.old:
        say(f"{name} needs no change.")
        return 0
    for line in difflib.unified_diff(
        edit.old.splitlines(), edit.new.splitlines(), name, name, lineterm=""
    ):
        say((line, DIFF_TONES.get(line[:1], "")))
    if not (yes or agrees("Make this change?")):
        say("Nothing was written. Pass --yes to make this change.", err=True)
        return 1
    edit.apply()
    say(("✓ ", "good"), f"{'Wrote' if edit.new else 'Removed'} {name}.")
    return 0


@click.command()
@json_option
def doctor(as_json: bool) -> int:
    """Also tries each of your guards on its two examples. Exits 1 on a fault."""
    from workbench.hooks.doctor import examine

    found = examine()
    if as_json:
        say_json(checks=found)
    for each in () if as_json else found:
        say(_MARKS[each.state], (f"{each.subject:12}", "strong"), each.detail)
    return int(any(each.state == "fault" for each in found))
