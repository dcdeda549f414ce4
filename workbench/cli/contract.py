"""freeze, sign, accept and revert."""

from pathlib import Path

import click

from workbench.cli.common import open_ledger, open_work, say_crossings, say_next_step
from workbench.cli.options import (
    plan_and_id,
    plan_and_id_argument,
    plan_argument,
)
from workbench.cli.output import (
    agrees,
    has_screen,
    json_option,
    say,
    say_done,
    say_json,
    say_warning,
)
from workbench.cli.status import finish, say_drift
from workbench.contract import acceptance, sign_off, strays
from workbench.contract import freeze as freezing
from workbench.contract.drift import find_drift
from workbench.contract.which_tests import files_taken_for_tests, summarise_paths
from workbench.errors import BadInput, Refused
from workbench.plan.inspections import only_inspects
from workbench.store.config import repository_config
from workbench.store.ledger import PlanLedger
from workbench.text import counted, listed
from workbench.work.model import Work, open_planned


@click.command()
@plan_argument
@click.option("--reason", default="", help="Why a frozen contract changes. Reviewers read it.")
@json_option
def freeze(plan: Path | None, reason: str, as_json: bool) -> None:
    """Needs a falsify that held for the criteria as they stand."""
    work = open_work(plan, as_json)
    if not as_json:
        say_drift(find_drift(work))
    frozen = freezing.freeze(work, reason)
    tests = files_taken_for_tests(work)
    if as_json:
        say_json(
            hash=frozen.hash,
            base=frozen.base,
            weak=frozen.weak,
            never_red=frozen.never_red,
            loosened=frozen.loosened,
            retroactive=frozen.retroactive,
            unprotected=[],
            tests=tests,
        )
        return
    terms = counted(len(frozen.contract.terms), "criterion", "criteria")
    say(("✓ ", "good"), "Frozen as ", (frozen.hash[:6], "strong"), f": {terms}.")
    if frozen.never_red:
        say_warning(f"Never seen red: {listed(frozen.never_red)}.")
    if not all(only_inspects(criterion.command or "") for criterion in work.checked):
        say((f"  Taken for tests: {summarise_paths(tests)}. `tests:` globs correct that.", "quiet"))
    for glob in freezing.idle_protections(work):
        say_warning(f"`{glob}` in protect locks nothing, as it does not exist. Tests need no lock.")
    say_next_step(work)


@click.command()
@plan_and_id_argument
@click.option("--note", default="", help="What you saw.")
@json_option
def sign(words: tuple[str, ...], note: str, as_json: bool) -> None:
    """The signature holds for the code as it is now. The ID `elevated` signs for those paths."""
    plan, name = plan_and_id(words)
    work = open_work(plan, as_json)
    sign_off.sign(work, name, note)
    finish(work.ledger, f"{name} is signed by {work.repo.person}.", as_json)


@click.command()
@plan_argument
@click.option("--reason", required=True, help="Why this is right.")
@json_option
def accept(plan: Path | None, reason: str, as_json: bool) -> None:
    ledger = open_ledger(plan, as_json)
    shown = acceptance.pending(_with_plan_if_readable(ledger))
    if shown.crossings and not as_json:
        say_crossings(shown.crossings)
        if has_screen() and not agrees("Accept these tests as they are now?"):
            raise Refused("Nothing was accepted.")
    acceptance.accept(_with_plan_if_readable(ledger), reason, shown)
    message = f"Accepted: {'; '.join(shown.in_words)}." if shown.in_words else shown.why_nothing
    finish(ledger, message, as_json)


def _with_plan_if_readable(ledger: PlanLedger) -> Work:
    """A damaged ledger can be accepted whatever has become of its plan."""
    try:
        return open_planned(ledger)
    except BadInput:
        return Work(ledger, repository_config(ledger.repo), plan=None)


@click.command()
@plan_argument
@click.option("--undo", is_flag=True, help="Bring back what the last revert took away.")
@json_option
def revert(plan: Path | None, undo: bool, as_json: bool) -> None:
    work = open_work(plan, as_json)
    paths = strays.undo_revert(work) if undo else strays.revert_strays(work)
    if as_json:
        say_json(paths=paths)
    elif undo:
        say_done(f"Brought back {listed(paths)}.")
    elif paths:
        say_done(f"Reverted {listed(paths)}. `workbench revert --undo` brings it back.")
    else:
        say("Every change is inside allow.")
