"""An append-only chain of JSON Lines, kept in the work tree and in a journal that git spares."""

import contextlib
import fcntl
import os
import re
import time
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from workbench.errors import BadInput
from workbench.text import digest

E = TypeVar("E")

FORMAT_VERSION = 1
# A line's hash covers the exact bytes that follow it, so checking needs no re-encoding.
_HEAD = re.compile(rb'\{"hash":"([0-9a-f]{64})",(?="v":(\d{1,9}),)')


class Entry(Struct, Generic[E], gc=False):
    v: int
    prev: str | None
    at: int
    """Microseconds since 1970; always later than the predecessor's."""
    branch: str
    event: E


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
    at: int = 0
    damage: list[Damage] = []
    restored: int = 0
    """How many events only the journal still has."""
    in_step: bool = False


def lines_in(content: bytes) -> list[bytes]:
    *lines, unfinished = content.removeprefix(b"\xef\xbb\xbf").split(b"\n")
    return [line.strip() for line in (lines if _is_torn(unfinished) else [*lines, unfinished])]


def _is_torn(last: bytes) -> bool:
    """Whether a crash cut this line short. It was never acknowledged, so it does not count."""
    try:
        msgspec.json.decode(last)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return True
    return False


class LineReader(Generic[E]):
    """Checks and decodes each line once."""

    def __init__(self, name: str, shape: Any) -> None:
        self.name = name
        self._decode = msgspec.json.Decoder(Entry[shape]).decode
        self._known: dict[bytes, tuple[str, Entry[E]]] = {}

    def events_in(self, content: bytes) -> dict[str, E]:
        """The sound events of some copy, by their hashes."""
        sound = (self._known[line] for line in lines_in(content) if self._read_line(line))
        return {key: entry.event for key, entry in sound}

    def _read_line(self, line: bytes) -> bool:
        if line in self._known:
            return True
        if not (head := _HEAD.match(line)):
            return False
        if int(head[2]) > FORMAT_VERSION:
            raise BadInput(
                f"{self.name} is in format {int(head[2])}; this workbench reads format "
                f"{FORMAT_VERSION}. Upgrade the workbench."
            )
        if (key := sha256(line[head.end() :]).hexdigest()) != head[1].decode():
            return False
        try:
            self._known[line] = (key, self._decode(line))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise BadInput(
                f"{self.name} holds an event that this workbench cannot read ({error}). "
                "Upgrade the workbench."
            ) from error
        return True


class Log(LineReader[E]):
    def __init__(self, name: str, path: Path, journal: Path, lock: Path, shape: Any) -> None:
        super().__init__(name, shape)
        self.path, self.journal, self._lock = path, journal, lock
        self.tip = Tip()
        self._loaded: list[Stamp] = []
        self._lines: list[bytes] = []
        self._lacking: dict[Path, list[bytes]] = {journal: [], path: []}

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
            key, at, lines = self.tip.key, self.tip.at, []
            for event in events:
                at = max(time.time_ns() // 1000, at + 1)
                body = msgspec.json.encode(Entry(FORMAT_VERSION, key, at, branch, event))[1:]
                key = digest(body)
                lines.append(b'{"hash":"%s",%s' % (key.encode(), body))
            # Reading them back first ensures that nothing is written that could not be opened.
            added = [self._known[line] for line in lines if self._read_line(line)]
            damage = self.tip.damage
            self._write(lines)
            self.tip = Tip(self._stamp(), key, at, damage, in_step=True)
            self._appended(added)

    def adopt(self, lines: list[bytes]) -> None:
        """Take in the sound lines of another copy."""
        with self._locked():
            self._load()
            present = set(self._lines)
            self._write(
                [x for x in dict.fromkeys(lines) if x not in present and self._read_line(x)]
            )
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
        if (stamps := self._stamp()) == self._loaded:
            return
        kept, shown = (p.read_bytes() if p.exists() else b"" for p in (self.journal, self.path))
        visible = lines_in(shown)
        journalled = visible if kept == shown else lines_in(kept)
        del kept, shown
        sound = dict.fromkeys(filter(self._read_line, visible))
        damage = [
            Damage(digest(line), f"{self.name}:{number} does not match its hash")
            for number, line in enumerate(visible if len(sound) < len(visible) else (), 1)
            if line and line not in sound
        ]
        self._lacking = {self.journal: [], self.path: []}
        if journalled is not visible:
            spared = dict.fromkeys(filter(self._read_line, journalled))
            self._lacking[self.journal] = [line for line in sound if line not in spared]
            self._lacking[self.path] = [line for line in spared if line not in sound]
            sound |= spared
        self._lines = sorted(sound, key=lambda line: (self._known[line][1].at, line))
        chain = [self._known[line] for line in self._lines]
        present = {None, *(key for key, _ in chain)}
        damage += [
            Damage(str(entry.prev), f"{self.name} lacks event {str(entry.prev)[:8]}")
            for _, entry in chain
            if entry.prev not in present
        ]
        key, at = (chain[-1][0], chain[-1][1].at) if chain else (None, 0)
        restored, in_step = len(self._lacking[self.path]), not any(self._lacking.values())
        self._loaded, self.tip = stamps, Tip(stamps, key, at, damage, restored, in_step)

    def _write(self, new: list[bytes]) -> None:
        # Whether or not this succeeds, what we hold no longer describes the files.
        self._loaded, self.tip = [], replace(self.tip, stamps=[])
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
    if _is_torn(last.removeprefix(b"\xef\xbb\xbf")):
        os.ftruncate(descriptor, size - len(last))
    else:
        os.write(descriptor, b"\n")
