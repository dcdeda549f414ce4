"""A file's diff as lines to show, with as much context as is wanted."""

from collections.abc import Sequence
from itertools import groupby, zip_longest

from msgspec import Struct

from workbench.git.diff import FileDiff

HEADING = "F"
GAP = "@"


class Line(Struct, gc=False):
    file: FileDiff
    sign: str
    """A diff's own ` `, `+` or `-`; or HEADING, or GAP."""
    old: int = 0
    """Its number in the old file. For a gap, how many lines are hidden."""
    new: int = 0
    text: str = ""
    twin: str | None = None
    """The line that this one replaced, or that replaced it."""


Row = tuple[Line | None, Line | None]
"""The left and the right side. A unified diff has only the right."""


def lines_of(diff: FileDiff, current: Sequence[str] = (), more: int = 0) -> list[Line]:
    """`current` is the file's new text, from which `more` lines of context are taken."""
    lines = [Line(diff, HEADING)]
    next_old = next_new = 1

    def context(numbers: range) -> list[Line]:
        return [
            Line(diff, " ", number + next_old - next_new, number, current[number - 1])
            for number in numbers
            if number <= len(current)
        ]

    def fill_gap(until: int, heading: str) -> None:
        """Context below the last hunk and above the next, and a mark for what is left out."""
        hidden = range(next_new, until)
        if len(lines) > 1:
            lines.extend(context(hidden[:more]))
            hidden = hidden[more:]
        left_out = max(len(hidden) - more, 0)
        if left_out:
            lines.append(Line(diff, GAP, left_out, text=heading))
        lines.extend(context(hidden[left_out:]))

    for old, new, text in diff.numbered():
        sign = text[:1]
        if sign == "@":
            fill_gap(new, heading=text.partition(" @@")[2].strip())
        elif sign in " +-":
            lines.append(Line(diff, sign, old, new, text[1:].removesuffix("\r")))
            next_old = old if sign == "+" else old + 1
            next_new = new if sign == "-" else new + 1
    has_hunks = len(lines) > 1
    if has_hunks:
        lines.extend(context(range(next_new, len(current) + 1)[:more]))
    elif more:
        fill_gap(len(current) + 1, heading="")
    _pair_up(lines)
    return lines


def _runs(lines: list[Line]) -> list[tuple[bool, list[Line]]]:
    """Each run of changed or of unchanged lines, and which it is."""
    return [(changed, list(run)) for changed, run in groupby(lines, lambda line: line.sign in "+-")]


def _sides(run: list[Line]) -> tuple[list[Line], list[Line]]:
    return [line for line in run if line.sign == "-"], [line for line in run if line.sign == "+"]


def _pair_up(lines: list[Line]) -> None:
    for changed, run in _runs(lines):
        if changed:
            for old, new in zip(*_sides(run), strict=False):
                old.twin = new.text
                new.twin = old.text


def rows_of(lines: list[Line], split: bool) -> list[Row]:
    if not split:
        return [(None, line) for line in lines]
    rows: list[Row] = []
    for changed, run in _runs(lines):
        if changed:
            rows += zip_longest(*_sides(run))
        else:
            rows += zip(run, run, strict=True)
    return rows
