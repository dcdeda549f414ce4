"""A plan's record. Its journal belongs to the branch, and lies in the git directory."""

from pathlib import Path
from urllib.parse import quote

from workbench.store.events import AnyEvent
from workbench.store.log import LineReader, Log, lines_in
from workbench.store.repository import HOME, GitError, Repository, run_git
from workbench.store.secrets import redact_event

SUFFIX = ".jsonl"


def _journals(repo: Repository) -> Path:
    return repo.private / "journal" / quote(repo.branch, safe="")


def ledger_name(plan: str) -> str:
    return f"{HOME}/ledger/{plan}{SUFFIX}"


def plan_of(path: str) -> str | None:
    """The plan whose ledger a path is, if it is one."""
    plan = path.removeprefix(f"{HOME}/ledger/").removesuffix(SUFFIX)
    return plan if ledger_name(plan) == path else None


def events_at(repo: Repository, commit: str, plan: str) -> dict[str, AnyEvent]:
    try:
        content = run_git(repo.root, "cat-file", "blob", f"{commit}:{ledger_name(plan)}")
    except GitError:
        return {}
    return LineReader[AnyEvent](ledger_name(plan), AnyEvent).events_in(content)


def recorded_plans(repo: Repository) -> list[str]:
    return sorted(
        {
            path.relative_to(folder).as_posix().removesuffix(SUFFIX)
            for folder in (repo.root / HOME / "ledger", _journals(repo))
            for path in folder.rglob(f"*{SUFFIX}")
        }
    )


class Ledger(Log[AnyEvent]):
    def __init__(self, repo: Repository, plan: str) -> None:
        self.repo = repo
        path, journal = repo.own_path("ledger", plan + SUFFIX), _journals(repo) / (plan + SUFFIX)
        super().__init__(ledger_name(plan), path, journal, repo.private / "lock", AnyEvent)

    def append(self, event: AnyEvent) -> None:
        self.repo.prepare_home()
        self.extend([redact_event(event)], self.repo.branch)

    def recover_from_history(self) -> None:
        """A ledger that was committed and then deleted still binds."""
        found = self.repo.ask("log", "-1", "--format=%H", "--diff-filter=AM", "--", self.name)
        if found:
            self.adopt(lines_in(run_git(self.repo.root, "show", f"{found}:{self.name}")))

    def move_to(self, other: "Ledger") -> None:
        other.adopt(self.lines)
        self.remove()
