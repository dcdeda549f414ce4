"""An agent hands over a plan and waits; a screen takes it, and answers.

Each side holds a lock for as long as it lives, so neither waits for one that has died.
"""

import contextlib
import os
from pathlib import Path

import msgspec
from msgspec import Struct

from workbench.authoring.scaffold import PLANS, slug
from workbench.files import write_atomically
from workbench.git.repository import HOME, Repository
from workbench.store.ledger import PlanLedger
from workbench.store.locks import held, holders
from workbench.text import digest
from workbench.work.lifecycle import move, use
from workbench.work.model import PlannedWork

PROPOSED = f"{HOME}/proposed"


class Answer(Struct):
    approved: bool
    plan: str
    """Where the plan is now."""


def screen_is_open(repo: Repository) -> contextlib.AbstractContextManager[None]:
    return held(repo.git_dir / "workbench" / "screens" / os.urandom(6).hex())


def has_open_screen(repo: Repository) -> bool:
    return bool(list(holders(repo.git_dir / "workbench" / "screens")))


def waiting_for(repo: Repository, plan: str) -> contextlib.AbstractContextManager[None]:
    _answer_file(repo, plan).unlink(missing_ok=True)
    return held(repo.git_dir / "workbench" / "waiting" / str(os.getpid()), plan)


def awaited_plans(repo: Repository) -> list[str]:
    waiting = holders(repo.git_dir / "workbench" / "waiting")
    return sorted(plan for plan in waiting if not _answer_file(repo, plan).exists())


def _answer_file(repo: Repository, plan: str) -> Path:
    return repo.git_dir / "workbench" / "answers" / digest(plan)[:16]


def give_answer(repo: Repository, plan: str, answer: Answer) -> None:
    write_atomically(_answer_file(repo, plan), msgspec.json.encode(answer))


def read_answer(repo: Repository, plan: str) -> Answer | None:
    path = _answer_file(repo, plan)
    return msgspec.json.decode(path.read_bytes(), type=Answer) if path.exists() else None


def adopt(work: PlannedWork) -> str:
    """Give an approved proposal a place among the repository's plans, with its notes."""
    if not work.plan.path.startswith(f"{PROPOSED}/"):
        return work.plan.path
    stem = f"{PLANS}/{slug(work.plan.title)}"
    names = (f"{stem}{f'-{number}' if number > 1 else ''}.md" for number in range(1, 1000))
    path = next(
        name
        for name in names
        if not (work.repo.root / name).exists() and not PlanLedger(work.repo, name).state.events
    )
    move(work.ledger, path)
    use(PlanLedger(work.repo, path))
    return path
