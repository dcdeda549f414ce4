"""An agent proposes a plan: put it before the person, and wait for their word."""

import time
from pathlib import Path

from msgspec import Struct

from workbench.authoring import handoff
from workbench.authoring.scaffold import slug
from workbench.files import read_text, write_atomically
from workbench.git.repository import Repository
from workbench.hooks.panes import open_beside
from workbench.review.drafts import recover_drafts
from workbench.review.feedback import feedback, feedback_items
from workbench.store.ledger import PlanLedger
from workbench.work.model import open_planned

_POLL_SECONDS = 0.1
_SECONDS_TO_OPEN = 20
_SECONDS_BETWEEN_SCREENS = 2


class Outcome(Struct):
    approved: bool | None
    """None: the workbench has no say, and the harness should ask in its own way."""
    message: str
    """With an approval, the plan as the agent should now read it, if that differs."""


def propose(cwd: str, name: str, text: str, origin: str, seconds: float) -> Outcome:
    """Proposals under one `name` are versions of one plan, and share their notes."""
    repo = Repository(Path(cwd))
    text = text or (read_text(Path(origin), origin) if origin else "")
    if not text.strip():
        return Outcome(None, "the plan is empty, so there is nothing to open")
    path = f"{handoff.PROPOSED}/{slug(Path(name).stem)}.md"
    repo.prepare_home()
    if (file := repo.own_path(*path.split("/")[1:])).exists():
        # The person may have edited it, and then left without sending that back.
        write_atomically(file.with_suffix(f".{time.time_ns()}.old"), file.read_bytes())
    write_atomically(file, text.encode(errors="replace"))
    with handoff.waiting_for(repo, path):
        if not (handoff.has_open_screen(repo) or open_beside(repo.root, path)):
            return Outcome(
                None,
                "nowhere to open the plan, so it is left to the usual prompt. Run the agent in "
                "tmux, Zellij, kitty or WezTerm, or keep `workbench` open in another terminal.",
            )
        answer, expired = _wait(repo, path, seconds)
    work = open_planned(PlanLedger(Repository(repo.root), answer.plan if answer else path))
    recover_drafts(work.ledger)
    notes = feedback(work) if feedback_items(work) else ""
    if answer is None and not expired:
        return Outcome(None, f"closed without an answer. Any notes are kept: workbench {path}")
    edited = work.plan.source * (work.plan.source != text)
    if answer and answer.approved:
        addition = f"\n\n---\nApproved, with these notes to act on:\n\n{notes}"
        return Outcome(True, work.plan.source + addition if notes else edited)
    opening = (
        "The person read the plan and requests changes. Revise it, then present it again."
        if answer
        else "Nobody answered in time, so the plan is not approved. Do not start; wait for them."
    )
    notes = notes.replace(path, origin or "your plan")  # Ours is only a copy of the agent's.
    own_version = edited and f"They edited the plan themselves. Start from this:\n\n{edited}"
    return Outcome(False, "\n\n".join(filter(None, [opening, notes, own_version])))


def _wait(repo: Repository, path: str, seconds: float) -> tuple[handoff.Answer | None, bool]:
    """The answer; or none, and whether that is because the time ran out."""
    started = time.monotonic()
    give_up = started + _SECONDS_TO_OPEN
    while (answer := handoff.read_answer(repo, path)) is None:
        if handoff.has_open_screen(repo):
            give_up = time.monotonic() + _SECONDS_BETWEEN_SCREENS
        if (now := time.monotonic()) > min(give_up, started + seconds):
            return None, now > started + seconds
        time.sleep(_POLL_SECONDS)
    return answer, False
