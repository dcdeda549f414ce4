"""show, lint, draft and decide."""

from pathlib import Path

import click

from workbench.cli.common import begin, plan_argument, plan_option, reviewer_option
from workbench.cli.live import LiveProgress
from workbench.cli.output import agrees, json_option, say, say_json
from workbench.contract.plans import open_plan
from workbench.git.repository import NoRepository
from workbench.marks import DIFF_TONES
from workbench.plan import lint as linting
from workbench.plan.auto_choices import auto_decided
from workbench.plan.model import Criterion, Plan
from workbench.plan.read import load_plan
from workbench.text import counted


def _read(path: Path | None) -> tuple[Plan, list[Criterion]]:
    """Reading a plan needs no repository."""
    try:
        work = open_plan(path)
    except NoRepository:
        if path is None:
            raise
        plan = load_plan(Path.cwd(), str(path))
        return plan, plan.criteria
    return work.plan, work.criteria


def _as_json(criteria: list[Criterion]) -> list[dict[str, object]]:
    keys = ("id", "text", "command", "expect", "kind", "line", "slice", "note", "claim")
    return [{key: getattr(criterion, key) for key in keys} for criterion in criteria]


@click.command()
@plan_argument
@json_option
def show(plan: Path | None, as_json: bool) -> int:
    """Runs nothing."""
    read, criteria = _read(plan)
    if not criteria:
        say(linting.no_criteria_message(), err=as_json)
    for problem in read.problems:
        say(("✗ ", "bad"), f"{read.path}:{problem.line}: {problem.message}", err=True)
    if as_json:
        say_json(title=read.title, dialect=read.dialect, criteria=_as_json(criteria))
    elif criteria:
        total = counted(len(criteria), "criterion", "criteria")
        say((read.title, "strong"), (f"  {total}, {read.dialect} form", "quiet"))
        for each in criteria:
            labels = " · ".join(filter(None, [each.kind, each.slice, f"line {each.line}"]))
            say((f"\n{each.id}", "strong"), (f"  {labels}\n", "quiet"), f"  {each.term.text}")
            if each.command:
                command = each.command.replace("\n", "\n    ")
                say((f"  $ {command}", "code"), (each.expect and f"  → {each.expect}", "quiet"))
    return 2 if read.problems else 0


@click.command()
@plan_argument
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@json_option
def lint(plan: Path | None, strict: bool, as_json: bool) -> int:
    read, criteria = _read(plan)
    problems = linting.lint(read)
    if as_json:
        say_json(criteria=_as_json(criteria), problems=problems)
    else:
        for each in problems:
            level = (each.level, "bad" if each.level == "error" else "warn")
            say(
                f"{plan or read.path}:{each.line}: ",
                level,
                f": {each.message} ",
                (each.rule, "quiet"),
            )
        if not problems:
            say(("✓ ", "good"), f"No fault in {counted(len(criteria), 'criterion', 'criteria')}.")
    return int(any(strict or problem.level == "error" for problem in problems))


@click.command()
@plan_argument
@reviewer_option
@click.option("--yes", "--write", is_flag=True, help="Accept the diff without being asked.")
@json_option
def draft(plan: Path | None, reviewers: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """The change is shown as a diff first. A proposed check still needs approval to run."""
    from workbench.authoring.draft import accept_draft, draft

    work = open_plan(plan)
    with LiveProgress() as emit:
        drafted = draft(work, reviewers, emit)
    for line in drafted.diff.splitlines():
        say((line, DIFF_TONES.get(line[:1], "")), err=as_json)
    written = bool(drafted.diff) and (yes or agrees("Write this?"))
    if written:
        accept_draft(work, drafted)
    if as_json:
        say_json(path=drafted.path, diff=drafted.diff, proposed=drafted.proposed, written=written)
    elif written:
        say(("✓ ", "good"), f"Wrote {drafted.path}")
    else:
        say("Not written. Pass --yes to accept it." if drafted.diff else "Nothing to add.")


@click.command()
@click.argument("names", metavar="[ID]...", nargs=-1)
@plan_option
@click.option("--instead", default="", help="What to do instead. It joins the feedback.")
@json_option
def decide(names: tuple[str, ...], plan: Path | None, instead: str, as_json: bool) -> None:
    """With no ID, this lists them."""
    from workbench.contract.sign_off import decide, decision_state

    work = begin(plan, as_json)
    for name in names:
        decide(work, name, instead)
    rows = [(each, decision_state(work, each.id)) for each in auto_decided(work.plan)]
    if as_json:
        say_json(decisions=[{"id": d.id, "text": d.text, "state": state} for d, state in rows])
        return
    for decision, state in rows:
        say((decision.id, "strong"), f"  {decision.text}  ", (state, "quiet"))
    if not rows:
        say(f"{work.path} has no Auto-decided list.")
