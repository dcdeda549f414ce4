"""The record of a plan, or of a change that has none.

Each is kept twice: in the work tree, to be committed, and in a journal in the git directory,
which belongs to the branch and which no reset removes.
"""

import contextlib
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec import Struct

from workbench.files import write_atomically
from workbench.git.repository import HOME, GitError, Repository, run_git
from workbench.store.events import AnyEvent
from workbench.store.log import Damage, Log, Stamp, Tip
from workbench.store.log_lines import FORMAT_VERSION, Entry, LineReader, lines_in
from workbench.store.secrets import redact_event
from workbench.store.state import State
from workbench.text import digest

SUFFIX = ".jsonl"
_BYTES_WORTH_A_CHECKPOINT = 500_000
_CODE_THAT_ADDS_UP = (
    "state.py",
    "check_history.py",
    "baselines.py",
    "review_history.py",
    "events.py",
)


class _Checkpoint(Struct):
    """What a long ledger added up to when its files were just so. It can always be deleted."""

    program: list[int]
    tip: Tip
    state: State


class Ledger(Log[AnyEvent]):
    """Open one as a `PlanLedger` or a `ChangeLedger`."""

    has_plan: bool

    def __init__(self, repo: Repository, key: str, name: str, journal: Path) -> None:
        """`name` is its path from the repository's root."""
        path = repo.own_path(name.removeprefix(f"{HOME}/"))
        super().__init__(name, path, journal, repo.private / "lock", AnyEvent)
        self.repo = repo
        self.key = key
        """Names whatever is kept beside it on this machine, such as drafts of notes."""
        self._checkpoint = repo.git_dir / "workbench" / "checkpoints" / digest(key)[:16]
        self._folded: list[Stamp] = []
        self._catch_up()

    @property
    def subject(self) -> str:
        """What it is the ledger of, in words for a message."""
        return self.plan_paths[0] if self.plan_paths else f"The branch {self.repo.branch}"

    @property
    def plan_paths(self) -> list[str]:
        """Where its plan is, and has been. None of these is code."""
        return []

    @property
    def damage(self) -> list[Damage]:
        """The broken and missing events that no person has accepted."""
        return [each for each in self.tip.damage if not self.state.has_accepted_damage(each.key)]

    def record(self, event: AnyEvent) -> None:
        self.repo.prepare_home()
        self.extend([redact_event(event)], self.repo.branch)

    def recover_from_history(self) -> None:
        """A ledger that was committed and then deleted still binds."""
        commit = self.repo.try_git("log", "-1", "--format=%H", "--diff-filter=AM", "--", self.name)
        if commit:
            self.adopt(lines_in(run_git(self.repo.root, "show", f"{commit}:{self.name}")))

    def _catch_up(self) -> None:
        stamps = self._stamp()
        if stamps == self._folded == self.tip.stamps:
            return
        checkpoint = self._read_checkpoint()
        if checkpoint and checkpoint.tip.stamps == stamps:
            self.tip = checkpoint.tip
            self.state = checkpoint.state
            self._folded = stamps
        else:
            self.state = State(self.has_plan)
            self._appended(self.chain)

    def _read_checkpoint(self) -> _Checkpoint | None:
        try:
            checkpoint = msgspec.msgpack.decode(self._checkpoint.read_bytes(), type=_Checkpoint)
        except (OSError, msgspec.DecodeError):
            return None
        return checkpoint if checkpoint.program == _program() else None

    def _appended(self, added: list[tuple[str, Entry[AnyEvent]]]) -> None:
        for key, entry in added:
            self.state.apply(key, entry)
        self._folded = self.tip.stamps
        if any(stamp and stamp.size > _BYTES_WORTH_A_CHECKPOINT for stamp in self._folded):
            checkpoint = msgspec.msgpack.encode(_Checkpoint(_program(), self.tip, self.state))
            with contextlib.suppress(OSError):
                write_atomically(self._checkpoint, checkpoint)


class PlanLedger(Ledger):
    has_plan = True

    def __init__(self, repo: Repository, plan: str) -> None:
        self.plan = plan
        super().__init__(repo, plan, ledger_name(plan), _journals(repo) / (plan + SUFFIX))

    @property
    def plan_paths(self) -> list[str]:
        return [self.plan, *self.state.former_paths]

    @property
    def plan_exists(self) -> bool:
        return (self.repo.root / self.plan).exists()


class DryRunLedger(PlanLedger):
    """What it records counts for this process only."""

    def record(self, event: AnyEvent) -> None:
        self.state.apply("", Entry(FORMAT_VERSION, None, 0, self.repo.branch, event))


class ChangeLedger(Ledger):
    """The current branch's, for work that has no plan."""

    has_plan = False

    def __init__(self, repo: Repository) -> None:
        file = quote(repo.branch, safe="") + SUFFIX
        name = f"{HOME}/changes/{file}"
        super().__init__(repo, name, name, repo.private / "changes" / file)


def ledger_name(plan: str) -> str:
    return f"{HOME}/ledger/{plan}{SUFFIX}"


def plan_of(path: str) -> str | None:
    """The plan whose ledger a path is, if it is one."""
    plan = path.removeprefix(f"{HOME}/ledger/").removesuffix(SUFFIX)
    return plan if ledger_name(plan) == path else None


def events_at(repo: Repository, commit: str, plan: str) -> dict[str, AnyEvent]:
    """The events of a plan's ledger as a commit holds it, by their hashes."""
    try:
        content = run_git(repo.root, "cat-file", "blob", f"{commit}:{ledger_name(plan)}")
    except GitError:
        return {}
    return LineReader[AnyEvent](ledger_name(plan), AnyEvent).events_in(content)


def recorded_plans(repo: Repository) -> list[str]:
    plans = set()
    for folder in (repo.root / HOME / "ledger", _journals(repo)):
        for path in folder.rglob(f"*{SUFFIX}"):
            plans.add(path.relative_to(folder).as_posix().removesuffix(SUFFIX))
    return sorted(plans)


def plan_ledgers(repo: Repository) -> list[PlanLedger]:
    return [PlanLedger(repo, plan) for plan in recorded_plans(repo)]


def _journals(repo: Repository) -> Path:
    return repo.private / "journal" / quote(repo.branch, safe="")


def _program() -> list[int]:
    """Another version of this code might add the same events up differently."""
    return [Path(__file__).with_name(name).stat().st_ctime_ns for name in _CODE_THAT_ADDS_UP]
