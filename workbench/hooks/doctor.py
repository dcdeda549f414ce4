"""Check the set-up. Nothing is sent, no check is run, and the gate stays unread."""

import re
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct

from workbench.errors import WorkbenchError
from workbench.git.repository import Repository, repository_here, run_git
from workbench.git.trees import Disk
from workbench.guards.configured import failed_example
from workbench.hooks.before_tool import SECONDS_PER_GUARD, time_limit
from workbench.hooks.claude import EVENTS
from workbench.hooks.install import claude_settings, is_installed
from workbench.models.choose import HOW_TO_ADD_A_MODEL, RULES, choose_models, missing_for
from workbench.review.lenses import load_packs
from workbench.rules.lessons import load_lessons
from workbench.rules.policies import load_policies
from workbench.store.config import repository_config, user_config
from workbench.store.gate_file import find_gate
from workbench.store.ledger import plan_ledgers
from workbench.text import counted

OLDEST_GIT = (2, 38)
State = Literal["ok", "note", "fault"]
_Found = Iterator[tuple[State, str]]


class Diagnosis(Struct):
    subject: str
    state: State
    detail: str


def examine() -> list[Diagnosis]:
    repo = repository_here()
    checks: dict[str, Callable[[], _Found]] = {"tools": _tools, "reviewers": _reviewers}
    if repo:
        checks |= {
            "repository": lambda: _repository(repo),
            "house rules": lambda: _rules(repo),
            "guards": lambda: _guards(repo),
            "hooks": lambda: _hooks(repo),
        }
    found = [] if repo else [Diagnosis("repository", "fault", "None here. Run `git init`.")]
    for subject, check in checks.items():
        try:
            for state, detail in check():
                found.append(Diagnosis(subject, state, detail))
        except WorkbenchError as error:
            found.append(Diagnosis(subject, "fault", str(error)))
    return found


def _tools() -> _Found:
    version = run_git(Path.cwd(), "--version").decode().strip()
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        yield "fault", f"{version} is too old. Install {OLDEST_GIT[0]}.{OLDEST_GIT[1]} or later."
    else:
        yield "ok", version
    if not shutil.which("bash"):
        yield "fault", "bash is not on the PATH. Install it: checks run in bash."


def _reviewers() -> _Found:
    for model in choose_models([], user_config()):
        if model.provider == RULES:
            yield "note", f"rules, which is no model. {HOW_TO_ADD_A_MODEL}"
        elif missing := missing_for(model):
            yield "fault", f"{model}: {missing}"
        else:
            yield "ok", f"{model} is set up; it was not contacted"


def _repository(repo: Repository) -> _Found:
    gate = find_gate(repo, repository_config(repo))
    plans = plan_ledgers(repo)
    yield "ok", f"{counted(len(plans), 'ledger')}; {'its own' if gate else 'the default'} gate"
    for damage in (each for ledger in plans for each in ledger.damage):
        yield "fault", f"{damage.problem}. Restore it from git, or run `workbench accept`."
    if repo.try_git("check-ignore", "--no-index", ".workbench/ledger/plan.md.jsonl"):
        yield "note", "Git ignores the ledgers, so CI cannot read them."


def _rules(repo: Repository) -> _Found:
    disk = Disk(repo)
    lessons, policies, packs = load_lessons(disk), load_policies(disk), load_packs(disk)
    counts = [counted(len(lessons.usable), "lesson"), counted(len(packs.usable), "lens pack")]
    yield "ok", ", ".join([*counts, counted(len(policies.usable), "policy", "policies")])
    for problem in (*lessons.problems, *policies.problems, *packs.problems.values()):
        yield "fault", problem


def _guards(repo: Repository) -> _Found:
    for guard in (*repository_config(repo).guards, *user_config().guards):
        try:
            with time_limit(SECONDS_PER_GUARD):
                failure = failed_example(guard, str(repo.root))
        except TimeoutError:
            failure = "it hangs on its own example"
        yield ("fault", f"'{guard.reason}': {failure}") if failure else ("ok", guard.reason)


def _hooks(repo: Repository) -> _Found:
    fired = repo.git_dir / "workbench" / "fired"
    places = (claude_settings(repo, scope) for scope in ("project", "local", "user"))
    if not (fired.exists() or any(map(is_installed, places))):
        yield "note", "None has fired here. `workbench install claude` sets them up."
        return
    for name in (*EVENTS, "pre-push"):
        if (path := fired / name).exists():
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
            yield "ok", f"{name} last fired {when}"
        elif name in EVENTS:
            yield "note", f"{name} has never fired here"
