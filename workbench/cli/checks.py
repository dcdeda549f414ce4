"""falsify and verify."""

from collections.abc import Mapping
from pathlib import Path

import click

from workbench.cli.common import ask_approval, open_work, say_blockers, say_crossings, say_next_step
from workbench.cli.live import LiveProgress
from workbench.cli.options import (
    approve_option,
    plan_argument,
    slice_option,
)
from workbench.cli.output import (
    agrees,
    exit_code,
    json_option,
    say,
    say_done,
    say_fault,
    say_json,
    say_warning,
)
from workbench.contract import falsify as falsifying
from workbench.contract import verify as verifying
from workbench.contract.falsification import Falsification, current_falsification
from workbench.contract.recorded_runs import outputs_of
from workbench.domain.blockers import reasons
from workbench.domain.criteria import CheckResult
from workbench.domain.crossing import named_tests, rewritten_tests
from workbench.errors import Incomplete
from workbench.git.repository import Repository
from workbench.marks import MARKS
from workbench.store.events import Ran
from workbench.text import counted, listed
from workbench.work.model import PlannedWork, open_planned
from workbench.work.selection import select
from workbench.work.terms import require_contract

_jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), default=1, help="Run this many checks side by side."
)
_MOST_TAILS = 3
_TAIL_LINES = 12
_TAIL_CHARACTERS = 4000


@click.command()
@plan_argument
@approve_option
@click.option("--at", metavar="REF", help="Run today's tests on the work of this earlier commit.")
@click.option("--guard", "guards", multiple=True, metavar="ID", help="Treat this check as a guard.")
@click.option("--guard-green", is_flag=True, help="Treat every already-green check as a guard.")
@_jobs_option
@json_option
def falsify(
    plan: Path | None,
    yes: bool,
    at: str | None,
    guards: tuple[str, ...],
    guard_green: bool,
    jobs: int,
    as_json: bool,
) -> int:
    """Holds when no change criterion passes and every guard does.

    The two guard options are for plans whose form has no Kind to write.
    """
    work = open_work(plan, as_json)
    require_contract(work.plan)
    if guards:
        falsifying.mark_as_guard_criteria(work.ledger, select(work, guards))
    ask_approval(work.repo, falsifying.commands_to_approve(work, at), yes)
    with LiveProgress() as emit:
        found = falsifying.falsify(work, emit, at=at, jobs=jobs)
    if found.could_be_guards and (guard_green or (not yes and _wants_guards(found))):
        falsifying.mark_as_guard_criteria(work.ledger, found.could_be_guards)
        found = current_falsification(work) or found
    if as_json:
        say_json(**_run_as_json(work, found.ran, found.objections, found.labels))
    else:
        _say_falsification(work.repo, found)
        say_next_step(open_planned(work.ledger) if found.ran.rewrote else work)
    return exit_code(found.holds)


@click.command()
@plan_argument
@approve_option
@click.option("--write", is_flag=True, help="Fill in the plan's Status and Evidence cells.")
@click.option("--only", multiple=True, metavar="ID", help="Only this criterion.")
@click.option("--afresh", is_flag=True, help="Repeat crossed runs that were made before.")
@slice_option
@_jobs_option
@json_option
def verify(
    plan: Path | None,
    yes: bool,
    write: bool,
    only: tuple[str, ...],
    afresh: bool,
    slice_name: str,
    jobs: int,
    as_json: bool,
) -> int:
    """Holds when all of them pass, and no test is weakened or hollow.

    If the tests have changed, it also runs the frozen tests on today's work, and today's tests on
    the base. The run is recorded either way.
    """
    work = open_work(plan, as_json)
    require_contract(work.plan)
    only = tuple(name.strip() for names in only for name in names.split(","))
    criteria = select(work, only, slice_name)
    ask_approval(work.repo, verifying.commands_to_approve(work, criteria), yes)
    with LiveProgress() as emit:
        found = verifying.verify(
            work, emit, only=only, slice_name=slice_name, write=write, jobs=jobs, afresh=afresh
        )
    labels = {result.id: result.outcome for result in found.ran.results}
    code = Incomplete.exit_code if found.is_incomplete else exit_code(found.holds)
    if as_json:
        objections = [*found.objections, *reasons(found.blockers)]
        fields = _run_as_json(work, found.ran, objections, labels)
        say_json(
            **fields,
            tests=named_tests(found.crossings.values()),
            blockers=found.blockers,
            rewritten=rewritten_tests(found.crossings.values()),
        )
        return code
    _say_results(found.ran, labels)
    say_crossings(found.crossings)
    _say_tails(work.repo, found.ran.run, found.ran.not_passing)
    for objection in found.objections:
        say_fault(objection)
    say_blockers(found.blockers)
    if found.holds:
        say_done(f"{counted(len(labels), 'check')} passed.")
    _say_flaky(work, found.ran)
    _say_what_was_read(found.ran)
    return code


def _wants_guards(found: Falsification) -> bool:
    names = listed(criterion.id for criterion in found.could_be_guards)
    return agrees(f"Already green: {names}. Guards?")


def _say_falsification(repo: Repository, found: Falsification) -> None:
    _say_results(found.ran, found.labels)
    red_guards = [result for result in found.ran.results if found.labels[result.id] == "not green"]
    _say_tails(repo, found.ran.run, red_guards)
    if not found.holds:
        for objection in found.objections:
            say_fault(objection)
    elif not found.rows:
        say_done("Nothing ran: every criterion is manual.")
    elif found.weak:
        names = listed(criterion.id for criterion in found.weak)
        say_done(f"The checks can fail. {names} only weakly: no test failed.")
    else:
        say_done("The checks can fail.")
    if found.could_be_guards:
        say("  If they should stay green throughout, pass ", ("--guard-green", "code"), ".")


def _say_results(ran: Ran, labels: Mapping[str, str]) -> None:
    id_width = max(map(len, labels), default=0)
    label_width = max(map(len, labels.values()), default=0)
    for result in ran.results:
        label = labels[result.id]
        symbol, tone = MARKS[label]
        heading = f"{symbol} {result.id:{id_width}}  {label:{label_width}}"
        aside = f"  ({result.aside})" if result.aside else ""
        say((heading, tone), f"  {result.line}", (aside, "quiet"))
    if ran.artifacts:
        say((f"Made by the checks, and not counted as code: {listed(ran.artifacts)}.", "quiet"))


def _say_flaky(work: PlannedWork, ran: Ran) -> None:
    is_flaky = work.state.checks.is_flaky
    names = [
        result.id for result in ran.results if is_flaky(result.id, result.check_hash, ran.tree)
    ]
    if names and not work.state.has_accepted_flakiness(ran.tree):
        say_warning(f"Flaky: {listed(names)} both passed and failed on this code.")


def _say_what_was_read(ran: Ran) -> None:
    unknown = [result.id for result in ran.results if result.crossing and not result.runner]
    if unknown:
        notice = "no known test runner reported, so only the exit code and any Expect were read."
        say((f"{listed(unknown)}: {notice}", "quiet"))


def _say_tails(repo: Repository, run: str, results: list[CheckResult]) -> None:
    if not results:
        return
    outputs = outputs_of(repo, run)
    for result in results[:_MOST_TAILS]:
        lines = outputs.get(result.id, "")[-_TAIL_CHARACTERS:].strip().split("\n")
        if len(lines) > 1:
            tail = "\n  ".join(lines[-_TAIL_LINES:])
            say((f"\n{result.id} ended with:\n  {tail}\n", "quiet"))


def _run_as_json(
    work: PlannedWork, ran: Ran, objections: list[str], labels: Mapping[str, str]
) -> dict[str, object]:
    criteria = [
        {
            "id": result.id,
            "outcome": result.outcome,
            "exit": result.exit,
            "line": result.line,
            "why": result.why,
            "seconds": result.seconds,
            "runner": result.runner or None,
            "reading": labels[result.id],
        }
        for result in ran.results
    ]
    return {
        "holds": not objections,
        "reasons": objections,
        "criteria": criteria,
        "manual": [criterion.id for criterion in work.criteria if not criterion.command],
        "tree": ran.tree,
        "retroactive": ran.at is not None,
        "rewrote": ran.rewrote,
        "artifacts": list(ran.artifacts),
    }
