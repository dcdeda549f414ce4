"""A plan's record. Its journal belongs to the branch, and lies in the git directory."""

import contextlib
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec import Struct

from workbench.files import write_atomically
from workbench.git.repository import HOME, GitError, Repository, run_git
from workbench.store.events import AnyEvent
from workbench.store.log import Entry, LineReader, Log, Stamp, Tip, lines_in
from workbench.store.secrets import redact_event
from workbench.store.state import State
from workbench.text import digest

SUFFIX = ".jsonl"
_WORTH_A_CHECKPOINT = 500_000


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


class _Checkpoint(Struct):
    """What a long ledger added up to when its files were just so. It can always be deleted."""

    program: list[int]
    tip: Tip
    state: State


class Ledger(Log[AnyEvent]):
    def __init__(self, repo: Repository, plan: str) -> None:
        self.repo = repo
        path, journal = repo.own_path("ledger", plan + SUFFIX), _journals(repo) / (plan + SUFFIX)
        super().__init__(ledger_name(plan), path, journal, repo.private / "lock", AnyEvent)
        self._checkpoint = repo.git_dir / "workbench" / "checkpoints" / digest(plan)[:16]
        self._folded: list[Stamp] = []
        self._catch_up()

    def append(self, event: AnyEvent) -> None:
        self.repo.prepare_home()
        self.extend([redact_event(event)], self.repo.branch)

    def recover_from_history(self) -> None:
        """A ledger that was committed and then deleted still binds."""
        found = self.repo.try_git("log", "-1", "--format=%H", "--diff-filter=AM", "--", self.name)
        if found:
            self.adopt(lines_in(run_git(self.repo.root, "show", f"{found}:{self.name}")))

    def _catch_up(self) -> None:
        if (stamps := self._stamp()) == self._folded == self.tip.stamps:
            return
        with contextlib.suppress(OSError, msgspec.DecodeError):
            kept = msgspec.msgpack.decode(self._checkpoint.read_bytes(), type=_Checkpoint)
            if (kept.program, kept.tip.stamps) == (_program(), stamps):
                self.tip, self.state, self._folded = kept.tip, kept.state, stamps
                return
        self.state = State()
        self._appended(self.chain)

    def _appended(self, added: list[tuple[str, Entry[AnyEvent]]]) -> None:
        for key, entry in added:
            self.state.apply(key, entry)
        self._folded = self.tip.stamps
        if any(stamp and stamp[1] > _WORTH_A_CHECKPOINT for stamp in self._folded):
            kept = msgspec.msgpack.encode(_Checkpoint(_program(), self.tip, self.state))
            with contextlib.suppress(OSError):
                write_atomically(self._checkpoint, kept)


def _program() -> list[int]:
    """Another version of this code might add the same events up differently."""
    return [Path(__file__).with_name(name).stat().st_ctime_ns for name in ("state.py", "events.py")]
