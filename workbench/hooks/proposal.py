"""An agent proposes a plan: put it before the person, and wait for their word."""

import time
from enum import Enum, auto
from pathlib import Path

from msgspec import Struct

from workbench.authoring import handoff
from workbench.authoring.scaffold import slug
from workbench.files import read_text, write_atomically
from workbench.git.repository import HOME, Repository
from workbench.hooks.open_beside import open_beside
from workbench.review.drafts import recover_drafts
from workbench.review.feedback import feedback_items, feedback_page
from workbench.store.ledger import PlanLedger
from workbench.work.model import PlannedWork, open_planned

_POLL_SECONDS = 0.1
_SECONDS_TO_OPEN = 20
_SECONDS_BETWEEN_SCREENS = 2


class Approved(Struct):
    plan: str | None
    """The plan as the agent should now read it, if that differs from what it proposed."""


class Denied(Struct):
    why: str


class NoSay(Struct):
    """The harness should ask the person in its own way."""

    why: str


class _Silence(Enum):
    SCREEN_CLOSED = auto()
    TIME_RAN_OUT = auto()


def propose(
    cwd: str, name: str, text: str, origin: str, seconds: float
) -> Approved | Denied | NoSay:
    """Proposals under one `name` are versions of one plan, and share their notes."""
    repo = Repository(Path(cwd))
    if origin and not text:
        text = read_text(Path(origin), origin)
    if not text.strip():
        return NoSay("the plan is empty, so there is nothing to open")
    path = _save(repo, name, text)
    with handoff.waiting_for(repo, path):
        if not (handoff.has_open_screen(repo) or open_beside(repo.root, path)):
            return NoSay(
                "nowhere to open the plan, so it is left to the usual prompt. Run the agent in "
                "tmux, Zellij, kitty or WezTerm, or keep `workbench` open in another terminal."
            )
        answer = _wait(repo, path, seconds)
    now_at = answer.plan if isinstance(answer, handoff.Answer) else path
    # The branch may have changed during the wait, so the repository is read again.
    ledger = PlanLedger(Repository(repo.root), now_at)
    recover_drafts(ledger)
    if answer is _Silence.SCREEN_CLOSED:
        return NoSay(f"closed without an answer. Any notes are kept: workbench {path}")
    work = open_planned(ledger)
    if answer is _Silence.TIME_RAN_OUT:
        opening = (
            "Nobody answered in time, so the plan is not approved. Do not start; wait for them."
        )
        return _denied(work, opening, text, origin)
    if answer.approved:
        return _approved(work, text)
    opening = "The person read the plan and requests changes. Revise it, then present it again."
    return _denied(work, opening, text, origin)


def _save(repo: Repository, name: str, text: str) -> str:
    path = f"{handoff.PROPOSED}/{slug(Path(name).stem)}.md"
    repo.prepare_home()
    file = repo.own_path(path.removeprefix(f"{HOME}/"))
    if file.exists():
        # The person may have edited it, and then left without sending that back.
        write_atomically(file.with_suffix(f".{time.time_ns()}.old"), file.read_bytes())
    write_atomically(file, text.encode(errors="replace"))
    return path


def _wait(repo: Repository, path: str, seconds: float) -> handoff.Answer | _Silence:
    deadline = time.monotonic() + seconds
    screen_needed_by = time.monotonic() + _SECONDS_TO_OPEN
    while True:
        answer = handoff.read_answer(repo, path)
        if answer:
            return answer
        if handoff.has_open_screen(repo):
            screen_needed_by = time.monotonic() + _SECONDS_BETWEEN_SCREENS
        if time.monotonic() > deadline:
            return _Silence.TIME_RAN_OUT
        if time.monotonic() > screen_needed_by:
            return _Silence.SCREEN_CLOSED
        time.sleep(_POLL_SECONDS)


def _approved(work: PlannedWork, proposed: str) -> Approved:
    source = work.plan.source
    items = feedback_items(work)
    if items:
        notes = feedback_page(work, items)
        return Approved(f"{source}\n\n---\nApproved, with these notes to act on:\n\n{notes}")
    return Approved(source if source != proposed else None)


def _denied(work: PlannedWork, opening: str, proposed: str, origin: str) -> Denied:
    parts = [opening]
    items = feedback_items(work)
    if items:
        # Our file is only a copy of the agent's, so the notes name the agent's own.
        parts.append(feedback_page(work, items).replace(work.plan.path, origin or "your plan"))
    if work.plan.source and work.plan.source != proposed:
        parts.append(f"They edited the plan themselves. Start from this:\n\n{work.plan.source}")
    return Denied("\n\n".join(parts))
