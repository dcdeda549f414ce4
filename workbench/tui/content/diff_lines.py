"""A file's diff as lines to show, with as much context as is wanted."""

from collections.abc import Sequence
from itertools import groupby, zip_longest

from msgspec import Struct

from workbench.git.diff import FileDiff


class Line(Struct, gc=False):
    file: FileDiff
    sign: str
    """A diff's own ` `, `+` and `-`; `@` for a gap; `F` for the file's heading."""
    old: int = 0
    new: int = 0
    text: str = ""
    twin: str | None = None
    """The line that this one replaced, or that replaced it."""


Row = tuple[Line | None, Line | None]


def lines_of(diff: FileDiff, current: Sequence[str] = (), more: int = 0) -> list[Line]:
    """`current` is the file's new text, from which `more` lines of context are taken."""
    lines = [Line(diff, "F")]
    next_old = next_new = 1

    def fill(until: int, heading: str | None) -> None:
        gap = range(next_new, until)
        after = gap[: more * (len(lines) > 1)]
        before = gap[len(after) :][-more:] if more and heading is not None else range(0)
        hidden = len(gap) - len(after) - len(before)
        context = [
            Line(diff, " ", number + next_old - next_new, number, current[number - 1])
            for number in (*after, *before)
            if number <= len(current)
        ]
        marker = [Line(diff, "@", hidden, text=heading)] if hidden and heading is not None else []
        lines.extend([*context[: len(after)], *marker, *context[len(after) :]])

    for old, new, text in diff.numbered():
        sign = text[:1]
        if sign == "@":
            fill(new, text.partition(" @@")[2].strip())
        elif sign in " +-":
            lines.append(Line(diff, sign, old, new, text[1:].removesuffix("\r")))
            next_old, next_new = old + (sign != "+"), new + (sign != "-")
    if more:
        fill(len(current) + 1, None if len(lines) > 1 else "")
    _pair_up(lines)
    return lines


def _runs(lines: list[Line]) -> list[tuple[bool, list[Line]]]:
    return [(changed, list(run)) for changed, run in groupby(lines, lambda line: line.sign in "+-")]


def _sides(run: list[Line]) -> tuple[list[Line], list[Line]]:
    return [line for line in run if line.sign == "-"], [line for line in run if line.sign == "+"]


def _pair_up(lines: list[Line]) -> None:
    for changed, run in _runs(lines):
        for old, new in zip(*_sides(run), strict=False) if changed else ():
            old.twin, new.twin = new.text, old.text


def rows_of(lines: list[Line], split: bool) -> list[Row]:
    if not split:
        return [(None, line) for line in lines]
    rows: list[Row] = []
    for changed, run in _runs(lines):
        rows += zip_longest(*_sides(run)) if changed else zip(run, run, strict=True)
    return rows
