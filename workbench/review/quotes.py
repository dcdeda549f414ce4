"""Find a quote in a text, however it was spaced, numbered or abridged."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from workbench.text import canonical

# Line numbers, diff markers and code fences.
_DECORATION = re.compile(r"^\s*\d+(?:\t|: |\s*[|│→])|^[+-]|^```\w*$", re.M)
_ELLIPSIS = re.compile(r"^\s*(?:#|//)?\s*(?:\.\.\.|…)\s*$| (?:\.\.\.|…) ", re.M)
_LONGEST_GAP = 4000


class Span(NamedTuple):
    """Lines, numbered from 1."""

    first: int
    last: int


def dense(text: str) -> str:
    """Without any whitespace."""
    return "".join(canonical(text).split())


def locate(quote: str, text: str, near: int = 0) -> Span | None:
    """Where the quote is, whitespace aside; of several places, the nearest to the line `near`."""
    haystack = dense(text)
    for pieces in _readings(quote):
        occurrences = list(_occurrences(pieces, haystack))
        if occurrences:
            spans = _as_spans(occurrences, text)
            return min(spans, key=lambda span: abs(span.first - near))
    return None


def _readings(quote: str) -> Iterator[list[str]]:
    """The pieces to look for: the quote as it is, then undecorated, then cut at each ellipsis."""
    bare = _DECORATION.sub("", quote).strip("`")
    for reading in ([quote], [bare], _ELLIPSIS.split(bare)):
        pieces = [piece for piece in map(dense, reading) if piece]
        if pieces:
            yield pieces


def _occurrences(pieces: list[str], haystack: str) -> Iterator[range]:
    """The offsets of each stretch that holds all the pieces, in order."""
    first, *rest = pieces
    start = haystack.find(first)
    while start >= 0:
        after_first = start + len(first)
        end = _end_of(rest, haystack, after_first)
        if end is not None:
            yield range(start, end)
        start = haystack.find(first, after_first)


def _end_of(pieces: list[str], haystack: str, position: int) -> int | None:
    """Where the last piece ends, if each follows closely on the one before."""
    for piece in pieces:
        found = haystack.find(piece, position, position + _LONGEST_GAP)
        if found < 0:
            return None
        position = found + len(piece)
    return position


def _as_spans(occurrences: list[range], text: str) -> list[Span]:
    line_ends = list(accumulate(len(dense(line)) for line in text.split("\n")))

    def line_at(offset: int) -> int:
        return bisect_right(line_ends, offset) + 1

    return [Span(line_at(offsets[0]), line_at(offsets[-1])) for offsets in occurrences]
