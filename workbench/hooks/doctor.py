"""Check the set-up. Nothing is sent, no check is run, and the gate stays unread."""

import re
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct

from workbench.errors import WorkbenchError
from workbench.git.repository import Repository, repository_here, run_git
from workbench.git.trees import Disk
from workbench.guards.settings import failed_example
from workbench.hooks.before_tool import SECONDS_PER_GUARD, time_limit
from workbench.hooks.claude import EVENTS
from workbench.hooks.install import claude_settings, is_installed
from workbench.models.choose import HOW_TO_ADD_A_MODEL, RULES, choose_models, missing_for
from workbench.review.lenses import load_packs
from workbench.rules.lessons import load_lessons
from workbench.rules.policies import load_policies
from workbench.store.config import repository_config, user_config
from workbench.store.gate_file import find_gate
from workbench.store.ledger import ledger_name, plan_ledgers
from workbench.text import counted

OLDEST_GIT = (2, 38)
Health = Literal["ok", "note", "fault"]
_Observations = Iterator[tuple[Health, str]]


class Diagnosis(Struct):
    subject: str
    state: Health
    detail: str


def examine() -> list[Diagnosis]:
    repo = repository_here()
    found = []
    if repo is None:
        found.append(Diagnosis("repository", "fault", "None here. Run `git init`."))
    found += _diagnose("tools", _tools())
    found += _diagnose("reviewers", _reviewers())
    if repo:
        found += _diagnose("repository", _repository(repo))
        found += _diagnose("house rules", _house_rules(repo))
        found += _diagnose("guards", _guards(repo))
        found += _diagnose("hooks", _hooks(repo))
    return found


def _diagnose(subject: str, observations: _Observations) -> Iterator[Diagnosis]:
    """An error ends only this subject."""
    try:
        for health, detail in observations:
            yield Diagnosis(subject, health, detail)
    except WorkbenchError as error:
        yield Diagnosis(subject, "fault", str(error))


def _tools() -> _Observations:
    version = run_git(Path.cwd(), "--version").decode().strip()
    major_and_minor = tuple(int(number) for number in re.findall(r"\d+", version)[:2])
    if major_and_minor < OLDEST_GIT:
        yield "fault", f"{version} is too old. Install {OLDEST_GIT[0]}.{OLDEST_GIT[1]} or later."
    else:
        yield "ok", version
    if not shutil.which("bash"):
        yield "fault", "bash is not on the PATH. Install it: checks run in bash."


def _reviewers() -> _Observations:
    for model in choose_models([], user_config()):
        missing = missing_for(model)
        if model.provider == RULES:
            yield "note", f"rules, which is no model. {HOW_TO_ADD_A_MODEL}"
        elif missing:
            yield "fault", f"{model}: {missing}"
        else:
            yield "ok", f"{model} is set up; it was not contacted"


def _repository(repo: Repository) -> _Observations:
    whose_gate = "its own" if find_gate(repo, repository_config(repo)) else "the default"
    ledgers = plan_ledgers(repo)
    yield "ok", f"{counted(len(ledgers), 'ledger')}; {whose_gate} gate"
    for ledger in ledgers:
        for damage in ledger.damage:
            yield "fault", f"{damage.problem}. Restore it from git, or run `workbench accept`."
    if repo.try_git("check-ignore", "--no-index", ledger_name("plan.md")):
        yield "note", "Git ignores the ledgers, so CI cannot read them."


def _house_rules(repo: Repository) -> _Observations:
    disk = Disk(repo)
    lessons = load_lessons(disk)
    policies = load_policies(disk)
    packs = load_packs(disk)
    counts = [
        counted(len(lessons.usable), "lesson"),
        counted(len(packs.usable), "lens pack"),
        counted(len(policies.usable), "policy", "policies"),
    ]
    yield "ok", ", ".join(counts)
    for problem in (*lessons.problems, *policies.problems, *packs.problems.values()):
        yield "fault", problem


def _guards(repo: Repository) -> _Observations:
    for guard in (*repository_config(repo).guards, *user_config().guards):
        try:
            with time_limit(SECONDS_PER_GUARD):
                failure = failed_example(guard, str(repo.root))
        except TimeoutError:
            failure = "it hangs on its own example"
        if failure:
            yield "fault", f"'{guard.reason}': {failure}"
        else:
            yield "ok", guard.reason


def _hooks(repo: Repository) -> _Observations:
    fired = repo.git_dir / "workbench" / "fired"
    settings = [claude_settings(repo, scope) for scope in ("project", "local", "user")]
    if not (fired.exists() or any(map(is_installed, settings))):
        yield "note", "None has fired here. `workbench install claude` sets them up."
        return
    for hook in (*EVENTS, "pre-push"):
        path = fired / hook
        if path.exists():
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
            yield "ok", f"{hook} last fired {when}"
        elif hook in EVENTS:
            yield "note", f"{hook} has never fired here"
