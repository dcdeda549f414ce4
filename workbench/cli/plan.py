"""show, lint, draft and decide."""

from pathlib import Path

import click

from workbench.cli.common import open_work
from workbench.cli.options import (
    plan_argument,
    plan_option,
    reviewer_option,
)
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
from workbench.errors import BadInput
from workbench.git.repository import NoRepository
from workbench.plan.auto_choices import auto_decided
from workbench.plan.model import Criterion, Plan, Problem
from workbench.plan.read import load_plan
from workbench.text import counted
from workbench.work.active_plan import find_ledger
from workbench.work.model import open_planned

_JSON_FIELDS = ("id", "text", "command", "expect", "kind", "line", "slice", "note", "claim")


@click.command()
@plan_argument
@json_option
def show(plan: Path | None, as_json: bool) -> int:
    """Runs nothing."""
    read, criteria = _read(plan)
    if not criteria:
        from workbench.plan.lint import no_criteria_message

        say(no_criteria_message(), err=as_json)
    for problem in read.problems:
        say_fault(f"{read.path}:{problem.line}: {problem.message}", err=True)
    if as_json:
        say_json(title=read.title, dialect=read.dialect, criteria=_as_json(criteria))
    elif criteria:
        total = counted(len(criteria), "criterion", "criteria")
        say((read.title, "strong"), (f"  {total}, {read.dialect} form", "quiet"))
        for criterion in criteria:
            _say_criterion(criterion)
    return BadInput.exit_code if read.problems else 0


@click.command()
@plan_argument
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@json_option
def lint(plan: Path | None, strict: bool, as_json: bool) -> int:
    from workbench.plan import lint as linting

    read, criteria = _read(plan)
    problems = linting.lint(read)
    if as_json:
        say_json(criteria=_as_json(criteria), problems=problems)
    elif problems:
        for problem in problems:
            _say_problem(str(plan or read.path), problem)
    else:
        say_done(f"No fault in {counted(len(criteria), 'criterion', 'criteria')}.")
    faults = [problem for problem in problems if strict or problem.level == "error"]
    return exit_code(not faults)


@click.command()
@plan_argument
@reviewer_option
@click.option("--yes", "--write", is_flag=True, help="Accept the diff without being asked.")
@json_option
def draft(plan: Path | None, reviewers: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """The change is shown as a diff first. A proposed check still needs approval to run."""
    from workbench.authoring import draft as drafting
    from workbench.cli.live import LiveProgress

    work = open_planned(find_ledger(plan))
    with LiveProgress() as emit:
        drafted = drafting.draft(work, reviewers, emit)
    say_diff(drafted.diff.splitlines(), err=as_json)
    written = bool(drafted.diff) and (yes or agrees("Write this?"))
    if written:
        drafting.accept_draft(work, drafted)
    if as_json:
        say_json(path=drafted.path, diff=drafted.diff, proposed=drafted.proposed, written=written)
    elif written:
        say_done(f"Wrote {drafted.path}")
    elif drafted.diff:
        say("Not written. Pass --yes to accept it.")
    else:
        say("Nothing to add.")


@click.command()
@click.argument("names", metavar="[ID]...", nargs=-1)
@plan_option
@click.option("--instead", default="", help="What to do instead. It joins the feedback.")
@json_option
def decide(names: tuple[str, ...], plan: Path | None, instead: str, as_json: bool) -> None:
    """With no ID, this lists them."""
    from workbench.contract import sign_off

    work = open_work(plan, as_json)
    for name in names:
        sign_off.decide(work, name, instead)
    rows = [
        {
            "id": choice.id,
            "text": choice.text,
            "state": sign_off.describe_choice(work.state, choice.id),
        }
        for choice in auto_decided(work.plan)
    ]
    if as_json:
        say_json(decisions=rows)
    elif rows:
        for row in rows:
            say((row["id"], "strong"), f"  {row['text']}  ", (row["state"], "quiet"))
    else:
        say(f"{work.plan.path} has no Auto-decided list.")


def _read(path: Path | None) -> tuple[Plan, list[Criterion]]:
    """Reading a plan needs no repository."""
    try:
        work = open_planned(find_ledger(path))
    except NoRepository:
        if path is None:
            raise
        plan = load_plan(Path.cwd(), str(path))
        return plan, plan.criteria
    return work.plan, work.criteria


def _as_json(criteria: list[Criterion]) -> list[dict[str, object]]:
    return [{key: getattr(criterion, key) for key in _JSON_FIELDS} for criterion in criteria]


def _say_criterion(criterion: Criterion) -> None:
    labels = [criterion.kind, criterion.slice, f"line {criterion.line}"]
    aside = " · ".join(label for label in labels if label)
    say((f"\n{criterion.id}", "strong"), (f"  {aside}\n", "quiet"), f"  {criterion.term.text}")
    if criterion.command:
        command = criterion.command.replace("\n", "\n    ")
        expect = f"  → {criterion.expect}" if criterion.expect else ""
        say((f"  $ {command}", "code"), (expect, "quiet"))


def _say_problem(path: str, problem: Problem) -> None:
    level = (problem.level, "bad" if problem.level == "error" else "warn")
    say(f"{path}:{problem.line}: ", level, f": {problem.message} ", (problem.rule, "quiet"))
