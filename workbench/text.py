"""Small operations on text that every layer needs."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Literal

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B])")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAK = re.compile(r"\r\n?")


def digest(content: bytes | str) -> str:
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()


def file_hash(content: bytes) -> str:
    """The same on a checkout that converts line endings."""
    return digest(content.replace(b"\r\n", b"\n"))


def canonical(text: str) -> str:
    """The same text however an editor saved it. Lines keep their numbers."""
    text = _LINE_BREAK.sub("\n", text)
    if text.isascii():
        return text
    text = text.removeprefix("\ufeff").replace("\xa0", " ").replace("\u202f", " ")
    return unicodedata.normalize("NFC", text)


def squeeze(text: str) -> str:
    return " ".join(text.split())


def without_colour(output: str) -> str:
    return _ESCAPE.sub("", output)


def printable(text: str, spell: Callable[[str], str] = lambda each: ascii(each)[1:-1]) -> str:
    """Spell out control characters, so that foreign text cannot drive the terminal."""
    return _UNPRINTABLE.sub(lambda match: spell(match[0]), text)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], most: int = 5) -> str:
    items = list(names)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def word_diff(old: str, new: str) -> list[tuple[Literal["same", "old", "new"], str]]:
    from difflib import SequenceMatcher

    before, after = (re.findall(r"\w+|\s+|.", text) for text in (old, new))
    pieces: list[tuple[Literal["same", "old", "new"], str]] = []
    for tag, a, b, c, d in SequenceMatcher(None, before, after).get_opcodes():
        if tag == "equal":
            pieces.append(("same", "".join(before[a:b])))
        else:
            pieces += [("old", "".join(before[a:b])), ("new", "".join(after[c:d]))]
    return [piece for piece in pieces if piece[1]]
