"""An append-only chain of JSON Lines, kept in the work tree and in a journal that git spares."""

import contextlib
import fcntl
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from workbench.store.log_lines import (
    BYTE_ORDER_MARK,
    FORMAT_VERSION,
    E,
    Entry,
    LineReader,
    encode_line,
    is_torn,
    lines_in,
)
from workbench.text import digest


class Damage(Struct):
    key: str
    problem: str


class FileStamp(NamedTuple):
    """Changes whenever the file does."""

    inode: int
    size: int
    changed_at: int


Stamp = FileStamp | None


class Tip(Struct):
    """Enough of a log, as it was last seen, to append to it without reading it."""

    stamps: list[Stamp] = []
    key: str | None = None
    """The hash of the last event."""
    at: int = 0
    damage: list[Damage] = []
    restored: int = 0
    """How many events only the journal still has."""
    in_step: bool = False
    """Each copy holds all that the other does."""


class Log(LineReader[E]):
    def __init__(self, name: str, path: Path, journal: Path, lock: Path, shape: Any) -> None:
        super().__init__(name, shape)
        self.path = path
        self.journal = journal
        self._lock = lock
        self.tip = Tip()
        self._loaded: list[Stamp] = []
        self._lines: list[bytes] = []
        self._lacking: dict[Path, list[bytes]] = {journal: [], path: []}
        """For each copy, the lines that only the other has."""

    @property
    def chain(self) -> list[tuple[str, Entry[E]]]:
        """Every sound event with its hash, oldest first. This reads the whole log."""
        self._load()
        return [self._known[line] for line in self._lines]

    @property
    def events(self) -> Iterator[E]:
        return (entry.event for _, entry in self.chain)

    def extend(self, events: list[E], branch: str = "") -> None:
        """On return the events are on disk, and each copy holds all that the other does."""
        with self._locked():
            self._catch_up()
            if self.tip.in_step:
                self._lacking = {self.journal: [], self.path: []}
            else:
                self._load()
            key, at = self.tip.key, self.tip.at
            lines = []
            for event in events:
                at = max(time.time_ns() // 1000, at + 1)
                key, line = encode_line(Entry(FORMAT_VERSION, key, at, branch, event))
                lines.append(line)
            # Reading them back first ensures that nothing is written that could not be opened.
            added = [self._known[line] for line in lines if self._is_sound(line)]
            damage = self.tip.damage
            self._write(lines)
            self.tip = Tip(self._stamp(), key, at, damage, in_step=True)
            self._appended(added)

    def adopt(self, lines: list[bytes]) -> None:
        """Take in the sound lines of another copy."""
        with self._locked():
            self._load()
            present = set(self._lines)
            new = [line for line in dict.fromkeys(lines) if line not in present]
            self._write([line for line in new if self._is_sound(line)])
            self._catch_up()

    def move_to(self, other: "Log[E]") -> None:
        self._load()
        other._known |= self._known
        other.adopt(self._lines)
        with self._locked():
            self.path.unlink(missing_ok=True)
            self.journal.unlink(missing_ok=True)

    def _catch_up(self) -> None:
        """Take account of what others have written."""
        if self.tip.stamps != self._stamp():
            self._load()

    def _appended(self, added: list[tuple[str, Entry[E]]]) -> None:
        """After an append, this is called while the lock is still held."""

    def _stamp(self) -> list[Stamp]:
        return [_stamp_of(self.journal), _stamp_of(self.path)]

    def _load(self) -> None:
        stamps = self._stamp()
        if stamps == self._loaded:
            return
        journal_lines, work_tree_lines = self._read_copies()
        in_work_tree = dict.fromkeys(filter(self._is_sound, work_tree_lines))
        altered = self._altered(work_tree_lines, in_work_tree)
        only_in_journal: list[bytes] = []
        only_in_work_tree: list[bytes] = []
        if journal_lines is not work_tree_lines:
            in_journal = dict.fromkeys(filter(self._is_sound, journal_lines))
            only_in_journal = [line for line in in_journal if line not in in_work_tree]
            only_in_work_tree = [line for line in in_work_tree if line not in in_journal]
        self._lacking = {self.journal: only_in_work_tree, self.path: only_in_journal}
        self._lines = sorted([*in_work_tree, *only_in_journal], key=self._time_order)
        self._loaded = stamps
        self.tip = Tip(
            stamps,
            damage=altered + self._missing(),
            restored=len(only_in_journal),
            in_step=not only_in_journal and not only_in_work_tree,
        )
        if self._lines:
            self.tip.key, last = self._known[self._lines[-1]]
            self.tip.at = last.at

    def _read_copies(self) -> tuple[list[bytes], list[bytes]]:
        """The lines of the journal and of the work tree's copy: one list, if they are alike."""
        journal = self.journal.read_bytes() if self.journal.exists() else b""
        work_tree = self.path.read_bytes() if self.path.exists() else b""
        lines = lines_in(work_tree)
        if journal == work_tree:
            return lines, lines
        return lines_in(journal), lines

    def _time_order(self, line: bytes) -> tuple[int, bytes]:
        _, entry = self._known[line]
        return entry.at, line

    def _altered(self, lines: list[bytes], sound: dict[bytes, None]) -> list[Damage]:
        if len(sound) == len(lines):
            return []
        return [
            Damage(digest(line), f"{self.name}:{number} does not match its hash")
            for number, line in enumerate(lines, 1)
            if line and line not in sound
        ]

    def _missing(self) -> list[Damage]:
        """The events that others name as their predecessor, and that neither copy has."""
        chain = [self._known[line] for line in self._lines]
        present = {key for key, _ in chain}
        return [
            Damage(entry.prev, f"{self.name} lacks event {entry.prev[:8]}")
            for _, entry in chain
            if entry.prev is not None and entry.prev not in present
        ]

    def _write(self, new: list[bytes]) -> None:
        # Whether or not this succeeds, what we hold no longer describes the files.
        self._loaded = []
        self.tip = replace(self.tip, stamps=[])
        for path, lacking in self._lacking.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab+") as file:
                _finish_last_line(file.fileno(), path)
                file.writelines(line + b"\n" for line in (*lacking, *new))
                file.flush()
                os.fsync(file.fileno())
            lacking.clear()

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        self._lock.parent.mkdir(parents=True, exist_ok=True)
        with self._lock.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def _stamp_of(path: Path) -> Stamp:
    if not path.exists():
        return None
    info = path.stat()
    return FileStamp(info.st_ino, info.st_size, info.st_ctime_ns)


def _finish_last_line(descriptor: int, path: Path) -> None:
    size = os.fstat(descriptor).st_size
    if size == 0 or os.pread(descriptor, 1, size - 1) == b"\n":
        return
    last = path.read_bytes().rpartition(b"\n")[2]
    if is_torn(last.removeprefix(BYTE_ORDER_MARK)):
        os.ftruncate(descriptor, size - len(last))
    else:
        os.write(descriptor, b"\n")
