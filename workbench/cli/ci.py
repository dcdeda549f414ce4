"""ci."""

from pathlib import Path

import click

from workbench.cli.common import ask_approval, say_blockers, say_crossings
from workbench.cli.live import LiveProgress
from workbench.cli.output import (
    exit_code,
    json_option,
    mark_as_export,
    say,
    say_json,
)
from workbench.contract.verify import commands_to_approve
from workbench.domain.blockers import reasons
from workbench.domain.crossing import named_tests
from workbench.gate.branch import Branch
from workbench.gate.ci import BranchResult, PlanResult, check_branch, work_in_force
from workbench.git.repository import Repository
from workbench.marks import Piece
from workbench.text import counted


@click.command()
@click.option("--base", metavar="REF", help="The branch that this one will land on.")
@click.option("--require-plan", is_flag=True, help="Fail a branch that touches no frozen plan.")
@click.option("--jobs", type=click.IntRange(1, 64), default=1, help="Checks to run side by side.")
@click.option("--yes", is_flag=True, help="Approve the plans' commands.")
@json_option
def ci(base: str | None, require_plan: bool, jobs: int, yes: bool, as_json: bool) -> int:
    """For a fresh clone with its history. It writes nothing to any ledger."""
    branch = Branch(Repository(Path.cwd()), base)
    works = work_in_force(branch)
    for work in works:
        ask_approval(branch.repo, commands_to_approve(work, work.checked), yes)
    with LiveProgress() as emit:
        result = check_branch(branch, works, emit, jobs, require_plan)
    if as_json:
        _say_json(result)
        return exit_code(result.holds)
    mark_as_export()
    for plan in result.plans:
        _say_plan(plan)
    if not result.has_verdict:
        say(f"No plan with frozen work is touched since {result.base}, so nothing was verified.")
    say_blockers(result.own_blockers)
    return exit_code(result.holds)


def _say_plan(plan: PlanResult) -> None:
    mark: Piece = "· "
    if plan.blockers:
        mark = ("✗ ", "bad")
    elif plan.verdict == "pass":
        mark = ("✓ ", "good")
    ran = f"  {counted(len(plan.criteria), 'check')} re-run" if plan.criteria else ""
    say(mark, (plan.plan, "strong"), f"  {plan.verdict}", (ran, "quiet"))
    for line in plan.reruns:
        say(f"    {line}")
    say_crossings(plan.crossings)
    say_blockers(plan.blockers, mark="    ")


def _say_json(result: BranchResult) -> None:
    plans = [
        {
            "plan": plan.plan,
            "verdict": plan.verdict,
            "reasons": [*plan.reruns, *reasons(plan.blockers)],
            "criteria": plan.criteria,
            "tests": named_tests(plan.crossings.values()),
            "blockers": plan.blockers,
        }
        for plan in result.plans
    ]
    say_json(
        holds=result.holds,
        base=result.base,
        plans=plans,
        reasons=reasons(result.own_blockers),
        blockers=result.blockers,
    )
