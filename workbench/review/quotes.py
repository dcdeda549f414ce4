"""Find a quote in a text, however it was spaced, numbered or abridged."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from workbench.text import canonical

_DECORATION = re.compile(r"^\s*\d+(?:\t|: |\s*[|│→])|^[+-]|^```\w*$", re.M)
_ELLIPSIS = re.compile(r"^\s*(?:#|//)?\s*(?:\.\.\.|…)\s*$| (?:\.\.\.|…) ", re.M)
_LONGEST_GAP = 4000


def dense(text: str) -> str:
    return "".join(canonical(text).split())


def locate(quote: str, text: str, near: int = 0) -> tuple[int, int] | None:
    """The first and last line of the quote, whitespace aside; of several, the nearest."""
    readings = ([quote], [bare := _DECORATION.sub("", quote).strip("`")], _ELLIPSIS.split(bare))
    haystack = dense(text)
    for reading in readings:
        pieces = list(filter(None, map(dense, reading)))
        if spans := list(_occurrences(pieces, haystack)) if pieces else []:
            ends = list(accumulate(len(dense(line)) for line in text.split("\n")))
            lines = [(bisect_right(ends, a) + 1, bisect_right(ends, b - 1) + 1) for a, b in spans]
            return min(lines, key=lambda span: abs(span[0] - near))
    return None


def _occurrences(pieces: list[str], haystack: str) -> Iterator[tuple[int, int]]:
    start = haystack.find(pieces[0])
    while start >= 0:
        end = start + len(pieces[0])
        for piece in pieces[1:]:
            if (found := haystack.find(piece, end, end + _LONGEST_GAP)) < 0:
                break
            end = found + len(piece)
        else:
            yield start, end
        start = haystack.find(pieces[0], start + len(pieces[0]))
