"""How the commands about a plan begin and end."""

import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

from workbench.cli.output import agrees, mark_as_export, say, say_next
from workbench.domain.blockers import Actor, Blocker, BlockerKind
from workbench.domain.crossing import Crossing
from workbench.git.repository import Repository
from workbench.review.drafts import recover_drafts
from workbench.store.approvals import approve, unapproved
from workbench.store.ledger import PlanLedger
from workbench.text import counted
from workbench.work.active_plan import find_ledger
from workbench.work.model import PlannedWork, open_planned, read_plan


def open_ledger(
    plan: Path | None, as_json: bool = False, *, revealing: bool = False, may_be_gone: bool = False
) -> PlanLedger:
    """`revealing` output is marked as an export even in a pipe, which may end in a file."""
    ledger = find_ledger(plan)
    if not (may_be_gone or ledger.plan_exists or ledger.state.events):
        # Reading the plan turns a mistyped path into an error.
        read_plan(ledger)
    recover_drafts(ledger)
    if not as_json:
        mark_as_export(always=revealing)
    return ledger


def open_work(plan: Path | None, as_json: bool = False, *, revealing: bool = False) -> PlannedWork:
    return open_planned(open_ledger(plan, as_json, revealing=revealing))


def ask_approval(repo: Repository, commands: list[str], yes: bool) -> None:
    """Show the commands that have not run here before. The step itself refuses without a yes."""
    pending = unapproved(repo, commands)
    if not pending:
        return
    lines = ["  $ " + command.replace("\n", "\n    ") for command in pending]
    say((f"{counted(len(pending), 'new command')} to run as you:", "strong"), err=True)
    say(("\n".join(lines), "code"), err=True)
    if yes or agrees("Run them?"):
        approve(repo, pending)


def say_blockers(blockers: list[Blocker], mark: str = "✗ ") -> None:
    for blocker in blockers:
        command = f"  {blocker.command}" if blocker.command else ""
        who = "  (a person)" if blocker.actor is Actor.PERSON else ""
        say((mark, "bad"), blocker.message, (command, "code"), (who, "quiet"))
    bent = [each for each in blockers if each.kind in (BlockerKind.WEAKENED, BlockerKind.HOLLOW)]
    if bent:
        plan = bent[0].arguments[1:]
        accepting = shlex.join(["workbench", "accept", *plan, "--reason", "TEXT"])
        hint = "If the change to the tests is meant, a person runs "
        say(" " * len(mark), (hint, "quiet"), (accepting, "code"))


def say_crossings(crossings: Mapping[str, Crossing]) -> None:
    if not crossings:
        return
    from workbench.contract.crossing_text import HOLLOW_ADVICE, objection_lines, tally_lines

    for line in tally_lines(crossings):
        say("  ", *line)
    objections = list(objection_lines(crossings, shutil.get_terminal_size().columns))
    for line in objections:
        say(*line)
    if any(crossing.hollow and not crossing.weakened for crossing in crossings.values()):
        say("    ", (HOLLOW_ADVICE, "quiet"))
    if objections:
        say()


def say_next_step(work: PlannedWork) -> None:
    from workbench.status.overview import Overview

    overview = Overview(work)
    say_next(overview.next.text, overview.next_command)
