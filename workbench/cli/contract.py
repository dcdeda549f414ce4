"""freeze, sign, accept and revert."""

from pathlib import Path

import click

from workbench.cli.common import begin, plan_and_name, plan_argument, say_next
from workbench.cli.output import json_option, say, say_json
from workbench.cli.status import finish, say_drift
from workbench.contract import freeze as freezing
from workbench.contract import sign_off, strays
from workbench.contract.drift import find_drift
from workbench.text import counted, listed


@click.command()
@plan_argument
@click.option("--reason", default="", help="Why a frozen contract changes. Reviewers read it.")
@json_option
def freeze(plan: Path | None, reason: str, as_json: bool) -> None:
    """Needs a falsify that held for the criteria as they stand."""
    work = begin(plan, as_json)
    if not as_json:
        say_drift(find_drift(work))
    frozen = freezing.freeze(work, reason)
    loose = freezing.unprotected_tests(work)
    if as_json:
        keys = ("hash", "base", "weak", "never_red", "loosened", "retroactive")
        say_json(**{key: getattr(frozen, key) for key in keys}, unprotected=loose)
        return
    terms = counted(len(frozen.contract.terms), "criterion", "criteria")
    say(("✓ ", "good"), "Frozen as ", (frozen.hash[:6], "strong"), f": {terms}.")
    if frozen.never_red:
        say(("! ", "warn"), f"Never seen red: {listed(frozen.never_red)}.")
    if loose:
        say(
            ("! ", "warn"),
            f"The tests can still be rewritten. Add `protect: [{', '.join(loose)}]`.",
        )
    say_next(work)


@click.command()
@click.argument("words", metavar="[PLAN] ID", nargs=-1, required=True)
@click.option("--note", default="", help="What you saw.")
@json_option
def sign(words: tuple[str, ...], note: str, as_json: bool) -> None:
    """The signature holds for the code as it is now. The ID `elevated` signs for those paths."""
    plan, name = plan_and_name(words)
    work = begin(plan, as_json)
    sign_off.sign(work, name, note)
    finish(work, f"{name} is signed by {work.repo.person}.", as_json)


@click.command()
@plan_argument
@click.option("--reason", required=True, help="Why this is right.")
@json_option
def accept(plan: Path | None, reason: str, as_json: bool) -> None:
    work = begin(plan, as_json)
    accepted = sign_off.accept(work, reason)
    message = f"Accepted: {'; '.join(accepted)}." if accepted else "Nothing awaits acceptance."
    finish(work, message, as_json)


@click.command()
@plan_argument
@click.option("--undo", is_flag=True, help="Bring back what the last revert took away.")
@json_option
def revert(plan: Path | None, undo: bool, as_json: bool) -> None:
    work = begin(plan, as_json)
    paths = strays.undo_revert(work) if undo else strays.revert_strays(work)
    if as_json:
        say_json(paths=paths)
    elif undo:
        say(("✓ ", "good"), f"Brought back {listed(paths)}.")
    elif paths:
        say(("✓ ", "good"), f"Reverted {listed(paths)}. `workbench revert --undo` brings it back.")
    else:
        say("Every change is inside allow.")
