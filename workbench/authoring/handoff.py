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
    return held(_folder(repo, "screens") / os.urandom(6).hex())


def has_open_screen(repo: Repository) -> bool:
    return bool(list(holders(_folder(repo, "screens"))))


def waiting_for(repo: Repository, plan: str) -> contextlib.AbstractContextManager[None]:
    _answer_file(repo, plan).unlink(missing_ok=True)
    return held(_folder(repo, "waiting") / str(os.getpid()), plan)


def awaited_plans(repo: Repository) -> list[str]:
    waiting = holders(_folder(repo, "waiting"))
    return sorted(plan for plan in waiting if not _answer_file(repo, plan).exists())


def give_answer(repo: Repository, plan: str, answer: Answer) -> None:
    write_atomically(_answer_file(repo, plan), msgspec.json.encode(answer))


def read_answer(repo: Repository, plan: str) -> Answer | None:
    path = _answer_file(repo, plan)
    if not path.exists():
        return None
    return msgspec.json.decode(path.read_bytes(), type=Answer)


def adopt(work: PlannedWork) -> str:
    """Give an approved proposal a place among the repository's plans, with its notes."""
    if not work.plan.path.startswith(f"{PROPOSED}/"):
        return work.plan.path
    path = _free_plan_path(work.repo, work.plan.title)
    move(work.ledger, path)
    use(PlanLedger(work.repo, path))
    return path


def _free_plan_path(repo: Repository, title: str) -> str:
    """A path that has neither a file nor a ledger."""
    stem = f"{PLANS}/{slug(title)}"
    path = f"{stem}.md"
    number = 1
    while (repo.root / path).exists() or PlanLedger(repo, path).state.events:
        number += 1
        path = f"{stem}-{number}.md"
    return path


def _folder(repo: Repository, name: str) -> Path:
    return repo.git_dir / "workbench" / name


def _answer_file(repo: Repository, plan: str) -> Path:
    return _folder(repo, "answers") / digest(plan)[:16]
