"""hook, install and doctor."""

import difflib
import os
from pathlib import Path

import click

from workbench.cli.output import (
    agrees,
    exit_code,
    json_option,
    say,
    say_diff,
    say_done,
    say_fault,
    say_json,
)
from workbench.hooks.claude import EVENTS, run_hook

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

    objection = before_push()
    if objection:
        say_fault(f"{objection} `git push --no-verify` pushes it anyway.", err=True)
    return exit_code(not objection)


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
    elif target == "agents":
        edit = installing.for_agents(Repository(Path.cwd()), undo)
    else:
        edit = installing.for_git(Repository(Path.cwd()), undo)
    name = os.path.relpath(edit.path) if edit.path.is_relative_to(Path.cwd()) else str(edit.path)
    if edit.new == edit.old:
        say(f"{name} needs no change.")
        return 0
    old, new = edit.old.splitlines(), edit.new.splitlines()
    say_diff(difflib.unified_diff(old, new, name, name, lineterm=""))
    if not (yes or agrees("Make this change?")):
        say("Nothing was written. Pass --yes to make this change.", err=True)
        return 1
    edit.apply()
    say_done(f"Wrote {name}." if edit.new else f"Removed {name}.")
    return 0


@click.command()
@json_option
def doctor(as_json: bool) -> int:
    """Also tries each of your guards on its two examples. Exits 1 on a fault."""
    from workbench.hooks.doctor import examine

    diagnoses = examine()
    if as_json:
        say_json(checks=diagnoses)
    else:
        for diagnosis in diagnoses:
            say(_MARKS[diagnosis.state], (f"{diagnosis.subject:12}", "strong"), diagnosis.detail)
    return exit_code(all(diagnosis.state != "fault" for diagnosis in diagnoses))
