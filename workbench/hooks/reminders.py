"""What an agent is told about the plan at hand. None of it comes from the gate file."""

from pathlib import Path

from msgspec import Struct

from workbench.domain.blockers import Actor, Blocker, BlockerKind, StageName
from workbench.domain.criteria import Contract
from workbench.errors import BadInput
from workbench.files import write_atomically
from workbench.git.repository import Repository
from workbench.review.feedback import bent_test_items
from workbench.status.overview import Overview
from workbench.store.secrets import redact
from workbench.text import counted, digest, listed, shorten, squeeze
from workbench.work.active_plan import plan_at_hand
from workbench.work.model import open_planned

MOST_CRITERIA = 30
_ROOM_FOR_TESTS = 4000
_ADVICE: dict[StageName, str] = {
    "Plan": "Give each criterion a check that fails today.",
    "Falsify": "Write no code until the checks have been seen red and frozen.",
    "Freeze": "Reviewers read the reason for a refreeze, and a person must accept what it loosens.",
    "Assess": "Fill only Status and Evidence. A claim with no run on the current code is not done.",
    "Review": "Mend what `workbench feedback` lists; only a person dismisses a finding.",
    "Gate": "Any further edit makes the evidence stale.",
}


class Unfinished(Struct):
    message: str
    is_news: bool
    """This session has not been stopped for just this before."""


def briefing(cwd: str) -> str | None:
    """For the start of a session."""
    ledger = plan_at_hand(Repository(Path(cwd)))
    if ledger is None:
        return None
    overview = Overview(open_planned(ledger))
    frozen, step = ledger.state.frozen, overview.next
    state = f"frozen as {frozen.hash[:6]}" if frozen else "not frozen yet"
    lines = [_line(f"The active plan is {ledger.plan}, {state}. Stage: {step.stage}.")]
    if frozen:
        lines += _contract_lines(frozen.contract, overview)
    return "\n".join([*lines, _next_line(overview), _ADVICE[step.stage]])


def reminder(cwd: str) -> str | None:
    """For each prompt."""
    ledger = plan_at_hand(Repository(Path(cwd)))
    if ledger is None:
        return None
    overview = Overview(open_planned(ledger))
    step = overview.next
    heading = _line(f"Plan {ledger.plan}, stage {step.stage}.")
    return "\n".join([heading, _next_line(overview), _ADVICE[step.stage]])


def unfinished(cwd: str, session: str) -> Unfinished | None:
    """The contract's blockers, if the agent can clear any of them. A review can wait."""
    ledger = plan_at_hand(Repository(Path(cwd)))
    if ledger is None or ledger.state.frozen is None:
        return None
    try:
        work = open_planned(ledger)
        overview = Overview(work)
        blockers = overview.contract_blockers
    except BadInput as error:
        message = f"The frozen plan or its settings cannot be read, so nothing is verified. {error}"
        return Unfinished(_line(message, 600), is_news=True)
    if all(blocker.actor is Actor.PERSON for blocker in blockers):
        return None
    lines = [f"{ledger.plan} is not done:"]
    for blocker in blockers:
        lines += _blocker_lines(blocker)
    bent = bent_test_items(overview.assessment.crossings, _ROOM_FOR_TESTS)
    if bent:
        lines += ["", redact("\n\n".join(bent)), ""]
    lines.append("Clear what is yours to clear, or say plainly that the work is not done.")
    message = "\n".join(lines)
    return Unfinished(message, _is_news(ledger.repo, session, work.change.tree + message))


def _is_news(repo: Repository, session: str, situation: str) -> bool:
    path = repo.git_dir / "workbench" / "stopped"
    key = digest(session + situation)
    if session and path.exists() and path.read_text() == key:
        return False
    write_atomically(path, key.encode())
    return True


def _line(text: str, width: int = 300) -> str:
    return shorten(redact(squeeze(text)), width)


def _instruction(todo: str, command: str, actor: Actor) -> str:
    if not command:
        return todo
    verb = "ask a person to run" if actor is Actor.PERSON else "run"
    return f"{_line(todo, 200)} ({verb} `{command}`)"


def _next_line(overview: Overview) -> str:
    step = overview.next
    if step.blocker and step.blocker.is_about_the_gate_file:
        return "Next: the gate is blocked; a person should look at it."
    command = f"workbench {overview.next_command}" if step.arguments else ""
    return _line(f"Next: {_instruction(step.text, command, step.actor)}.")


def _blocker_lines(blocker: Blocker) -> list[str]:
    if blocker.kind in (BlockerKind.WEAKENED, BlockerKind.HOLLOW):
        # The tests and what to do about them follow the list, in full.
        return [f"- {_line(blocker.message)}"]
    instruction = _instruction(blocker.todo, blocker.command, blocker.actor)
    lines = [_line(f"- {_line(blocker.message)} To do: {instruction}.", 600)]
    lines += [f"  - {_line(detail)}" for detail in blocker.details[:MOST_CRITERIA]]
    if len(blocker.details) > MOST_CRITERIA:
        lines.append(f"  - and {counted(len(blocker.details) - MOST_CRITERIA, 'other')}")
    return lines


def _contract_lines(contract: Contract, overview: Overview) -> list[str]:
    """The criteria that are not verified come first."""
    verdicts = {row.criterion.id: row.verdict for row in overview.assessment.rows}
    terms = sorted(contract.terms, key=lambda term: verdicts.get(term.id) == "verified")
    lines = []
    for term in terms[:MOST_CRITERIA]:
        check = f"`{_line(term.command, 140)}`" if term.command else "a person signs it"
        verdict = verdicts.get(term.id, "removed")
        lines.append(f"- {_line(term.id)} [{verdict}] {_line(term.text, 140)} · {check}")
    if len(terms) > MOST_CRITERIA:
        lines.append(f"- and {len(terms) - MOST_CRITERIA:,} more: `workbench show`")
    if contract.allow:
        lines.append(_line(f"Change only: {listed(contract.allow, 12)}"))
    if contract.protect:
        lines.append(_line(f"Protected: {listed(contract.protect, 12)}"))
    return lines
