"""Small operations on text that every layer needs."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Literal

Side = Literal["same", "old", "new"]

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B])")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAK = re.compile(r"\r\n?")


def digest(content: bytes | str) -> str:
    if isinstance(content, str):
        content = content.encode(errors="surrogatepass")
    return hashlib.sha256(content).hexdigest()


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


def _as_escape(character: str) -> str:
    return ascii(character)[1:-1]


def printable(text: str, spell: Callable[[str], str] = _as_escape) -> str:
    """Spell out control characters, so that foreign text cannot drive the terminal."""
    return _UNPRINTABLE.sub(lambda match: spell(match[0]), text)


def line_at(text: str, position: int) -> str:
    start = text.rfind("\n", 0, position) + 1
    end = text.find("\n", position)
    if end < 0:
        return text[start:]
    return text[start:end]


def shorten(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    return text[: width - 1] + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def listed(names: Iterable[str], most: int = 5) -> str:
    items = list(names)
    shown = ", ".join(items[:most])
    if len(items) > most:
        return f"{shown} and {len(items) - most:,} more"
    return shown


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def word_diff(old: str, new: str) -> list[tuple[Side, str]]:
    from difflib import SequenceMatcher

    before = _words(old)
    after = _words(new)
    pieces: list[tuple[Side, str]] = []
    changes = SequenceMatcher(None, before, after).get_opcodes()
    for change, old_start, old_end, new_start, new_end in changes:
        old_words = "".join(before[old_start:old_end])
        new_words = "".join(after[new_start:new_end])
        if change == "equal":
            pieces.append(("same", old_words))
        else:
            pieces += [("old", old_words), ("new", new_words)]
    return [(side, words) for side, words in pieces if words]


def marked_word_diff(old: str, new: str) -> list[tuple[Side, str]]:
    """With git's `[-old-]{+new+}` marks, so that it reads without colour."""
    forms = {"same": "{}", "old": "[-{}-]", "new": "{{+{}+}}"}
    return [(side, forms[side].format(words)) for side, words in word_diff(old, new)]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+|\s+|.", text)
