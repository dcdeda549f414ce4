"""A plan's append-only record, kept twice: in the work tree, and in the git directory."""

import contextlib
import fcntl
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec import Struct

from workbench.errors import BadInput
from workbench.store.events import AnyEvent
from workbench.store.repository import HOME, Repository, run_git
from workbench.text import digest

FORMAT_VERSION = 1
SUFFIX = ".jsonl"
# A line's hash covers the exact bytes that follow it, so checking needs no re-encoding.
_HEAD = re.compile(rb'\{"hash":"([0-9a-f]{64})",(?="v":(\d+),)')


class Entry(Struct):
    v: int
    prev: str | None
    at: int
    """Microseconds since 1970; always later than the predecessor's."""
    branch: str
    event: AnyEvent


class Damage(Struct):
    key: str
    problem: str


_decode = msgspec.json.Decoder(Entry).decode


def _journals(repo: Repository) -> Path:
    return repo.private / "journal" / quote(repo.branch, safe="")


def ledger_name(plan: str) -> str:
    return f"{HOME}/ledger/{plan}{SUFFIX}"


def recorded_plans(repo: Repository) -> list[str]:
    return sorted(
        {
            path.relative_to(folder).as_posix().removesuffix(SUFFIX)
            for folder in (repo.root / HOME / "ledger", _journals(repo))
            for path in folder.rglob(f"*{SUFFIX}")
        }
    )


class Ledger:
    def __init__(self, repo: Repository, plan: str) -> None:
        self.repo = repo
        self.name = ledger_name(plan)
        self.path = repo.own_path("ledger", plan + SUFFIX)
        self.journal = _journals(repo) / (plan + SUFFIX)
        self._known: dict[bytes, tuple[str, Entry]] = {}
        self._load()

    def append(self, event: AnyEvent) -> None:
        """On return the event is on disk, and each copy holds all that the other does."""
        with self._locked():
            self._load()
            prev, last = self.chain[-1] if self.chain else (None, None)
            now = max(time.time_ns() // 1000, last.at + 1 if last else 0)
            entry = Entry(FORMAT_VERSION, prev, now, self.repo.branch, event)
            body = msgspec.json.encode(entry)[1:]
            self._write([b'{"hash":"%s",%s' % (digest(body).encode(), body)])

    def adopt(self, lines: list[bytes]) -> None:
        """Take in the sound lines of another copy of this ledger."""
        with self._locked():
            self._load()
            self._write([line for line in lines if self._read_line(line)])

    def recover_from_history(self) -> None:
        """A ledger that was committed and then deleted still binds."""
        found = self.repo.ask("log", "-1", "--format=%H", "--diff-filter=AM", "--", self.name)
        if found:
            self.adopt(run_git(self.repo.root, "show", f"{found}:{self.name}").splitlines())

    def move_to(self, other: "Ledger") -> None:
        other.adopt(self._sound)
        with self._locked():
            self.path.unlink(missing_ok=True)
            self.journal.unlink(missing_ok=True)

    def _load(self) -> None:
        self._held = {path: self._lines(path) for path in (self.journal, self.path)}
        self.damage = [
            Damage(digest(line), f"{self.name}:{number} does not match its hash")
            for number, line in enumerate(self._held[self.path], 1)
            if line and not self._read_line(line)
        ]
        lines = {line for held in self._held.values() for line in held if self._read_line(line)}
        self._sound = sorted(lines, key=lambda line: (self._known[line][1].at, line))
        self.chain = [self._known[line] for line in self._sound]
        self.restored = len(lines.difference(self._held[self.path]))
        """How many events only the journal still has."""
        present = {None, *(key for key, _ in self.chain)}
        self.damage += [
            Damage(str(entry.prev), f"{self.name} lacks event {str(entry.prev)[:8]}")
            for _, entry in self.chain
            if entry.prev not in present
        ]

    def _lines(self, path: Path) -> list[bytes]:
        if not path.exists():
            return []
        *lines, unfinished = path.read_bytes().removeprefix(b"\xef\xbb\xbf").split(b"\n")
        if not self._is_torn(unfinished):
            lines.append(unfinished)
        return [line.strip() for line in lines]

    @staticmethod
    def _is_torn(last: bytes) -> bool:
        """Whether a crash cut this line short. It was never acknowledged, so it does not count."""
        try:
            msgspec.json.decode(last)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return True
        return False

    def _read_line(self, line: bytes) -> bool:
        if line in self._known:
            return True
        head = _HEAD.match(line)
        if head and int(head[2]) > FORMAT_VERSION:
            raise BadInput(
                f"{self.name} is in format {int(head[2])}; this workbench reads format "
                f"{FORMAT_VERSION}. Upgrade the workbench."
            )
        if not head or digest(line[head.end() :]) != head[1].decode():
            return False
        try:
            self._known[line] = (head[1].decode(), _decode(line))
        except msgspec.DecodeError as error:
            raise BadInput(
                f"{self.name} holds an event that this workbench cannot read ({error}). "
                "Upgrade the workbench."
            ) from error
        return True

    def _write(self, new: list[bytes]) -> None:
        self.repo.prepare_home()
        for path, held in self._held.items():
            present = set(held)
            missing = [line for line in dict.fromkeys([*self._sound, *new]) if line not in present]
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab+") as file:
                self._finish_last_line(file.fileno(), path)
                file.write(b"".join(line + b"\n" for line in missing))
                file.flush()
                os.fsync(file.fileno())
        self._load()

    def _finish_last_line(self, descriptor: int, path: Path) -> None:
        size = os.fstat(descriptor).st_size
        if size == 0 or os.pread(descriptor, 1, size - 1) == b"\n":
            return
        last = path.read_bytes().rpartition(b"\n")[2]
        if self._is_torn(last):
            os.ftruncate(descriptor, size - len(last))
        else:
            os.write(descriptor, b"\n")

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        self.repo.private.mkdir(exist_ok=True)
        with (self.repo.private / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
