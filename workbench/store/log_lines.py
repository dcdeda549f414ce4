"""One line of a log: an event, sealed by a hash that covers its predecessor's."""

import re
from hashlib import sha256
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from workbench.errors import BadInput
from workbench.text import digest

E = TypeVar("E")

FORMAT_VERSION = 1
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
# A line's hash covers the exact bytes that follow it, so checking needs no re-encoding.
_HEAD = re.compile(rb'\{"hash":"([0-9a-f]{64})",(?="v":(\d{1,9}),)')


class Entry(Struct, Generic[E], gc=False):
    v: int
    prev: str | None
    at: int
    """Microseconds since 1970; always later than the predecessor's."""
    branch: str
    event: E


def encode_line(entry: Entry[E]) -> tuple[str, bytes]:
    """The entry's hash, and its line."""
    fields = msgspec.json.encode(entry).removeprefix(b"{")
    key = digest(fields)
    return key, b'{"hash":"%s",%s' % (key.encode(), fields)


def lines_in(content: bytes) -> list[bytes]:
    lines = content.removeprefix(BYTE_ORDER_MARK).split(b"\n")
    if is_torn(lines[-1]):
        lines.pop()
    return [line.strip() for line in lines]


def is_torn(last_line: bytes) -> bool:
    """Whether a crash cut this line short. It was never acknowledged, so it does not count."""
    try:
        msgspec.json.decode(last_line)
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
        sound = (self._known[line] for line in lines_in(content) if self._is_sound(line))
        return {key: entry.event for key, entry in sound}

    def _is_sound(self, line: bytes) -> bool:
        """Whether the line matches its hash. If it does, it is in `_known` afterwards."""
        if line in self._known:
            return True
        head = _HEAD.match(line)
        if head is None:
            return False
        version = int(head[2])
        if version > FORMAT_VERSION:
            raise BadInput(
                f"{self.name} is in format {version}; this workbench reads format "
                f"{FORMAT_VERSION}. Upgrade the workbench."
            )
        key = sha256(line[head.end() :]).hexdigest()
        if key != head[1].decode():
            return False
        try:
            self._known[line] = (key, self._decode(line))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise BadInput(
                f"{self.name} holds an event that this workbench cannot read ({error}). "
                "Upgrade the workbench."
            ) from error
        return True
