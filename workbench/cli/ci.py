"""ci and report."""

from importlib import import_module
from pathlib import Path

import click

from workbench.cli.common import ask_approval, begin, plan_argument
from workbench.cli.live import LiveProgress
from workbench.cli.output import json_option, mark_as_export, say, say_json
from workbench.contract.run import commands_of
from workbench.gate.ci import Branch
from workbench.git.repository import Repository
from workbench.text import counted

_WRITERS = {"md": "markdown", "html": "html", "sarif": "sarif", "junit": "junit"}


@click.command()
@click.option("--base", metavar="REF", help="The branch that this one will land on.")
@click.option("--require-plan", is_flag=True, help="Fail a branch that touches no frozen plan.")
@click.option("--jobs", type=click.IntRange(1, 64), default=1, help="Checks to run side by side.")
@click.option("--yes", is_flag=True, help="Approve the plans' commands.")
@json_option
def ci(base: str | None, require_plan: bool, jobs: int, yes: bool, as_json: bool) -> int:
    """For a fresh clone with its history. It writes nothing to any ledger."""
    branch = Branch(Repository(Path.cwd()), base)
    for work in branch.to_run:
        ask_approval(work, commands_of(work.checked), yes)
    with LiveProgress() as emit:
        found = branch.judge(emit, jobs)
    if require_plan and not found.judged:
        found.reasons.append("A frozen plan is required.")
    if as_json:
        say_json(holds=found.holds, base=found.base, plans=found.plans, reasons=found.reasons)
        return int(not found.holds)
    mark_as_export()
    for plan in found.plans:
        mark = ("✗ ", "bad") if plan.reasons else ("✓ ", "good") if plan.verdict == "pass" else "· "
        ran = f"  {counted(len(plan.criteria), 'check')} re-run" * bool(plan.criteria)
        say(mark, (plan.plan, "strong"), f"  {plan.verdict}", (ran, "quiet"))
        for reason in plan.reasons:
            say(f"    {reason}")
    if not found.judged:
        say(f"No plan with frozen work is touched since {found.base}, so nothing was verified.")
    for reason in found.reasons:
        say(("✗ ", "bad"), reason)
    return int(not found.holds)


@click.command()
@plan_argument
@click.option("--format", "form", type=click.Choice(list(_WRITERS)), default="md")
def report(plan: Path | None, form: str) -> None:
    """md is a pull request's body, and html one self-contained page.

    Once the review is complete it opens the gate, as `gate` does; until then it shows none of it.
    """
    from workbench.reports.dossier import compile_dossier

    dossier = compile_dossier(begin(plan, as_json=True))
    click.echo(import_module(f"workbench.reports.{_WRITERS[form]}").render(dossier))
