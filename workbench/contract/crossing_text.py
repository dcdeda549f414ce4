"""What the crossed runs showed, as lines for a terminal: each old test beside the new."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest

from workbench.domain.crossing import Crossing, Excerpt, Weakening, named_tests, weakenings
from workbench.marks import MARKS, Line
from workbench.text import counted, listed

HOLLOW_ADVICE = (
    "If its tests load built files that git ignores, those are today's even at the base: "
    "have `setup` build them."
)
_INDENT = "    "
_DIVIDER = " │ "


def objection_lines(crossings: Mapping[str, Crossing], width: int) -> Iterator[Line]:
    """`crossings` are by criterion. A blank line comes before each objection."""
    for weakening in weakenings(crossings.values()):
        yield []
        yield from _weakening_lines(weakening, width)
    for name, crossing in crossings.items():
        if crossing.hollow:
            symbol, tone = MARKS["hollow"]
            yield []
            yield [(f"{symbol} {name}", tone), " passes at the base too, with today's tests"]
            for excerpt in crossing.hollow_excerpts:
                yield from _excerpt_lines(excerpt, width)


def tally_lines(crossings: Mapping[str, Crossing]) -> Iterator[Line]:
    """What blocks nothing, and is worth a look."""
    tests = named_tests(crossings.values())
    rows = (
        (tests.proven, "proven", "good", "red at the base, green now"),
        (tests.unproven, "unproven", "warn", "new, but green at the base too"),
        (tests.removed, "removed", "warn", "gone or skipped, and would still pass"),
    )
    for names, word, tone, meaning in rows:
        if names:
            heading = f"{counted(len(names), 'test')} {word}"
            yield [(heading, tone), (f" ({meaning}): ", "quiet"), listed(names, 3)]


def _weakening_lines(weakening: Weakening, width: int) -> Iterator[Line]:
    symbol, tone = MARKS["weakened"]
    yield [(f"{symbol} {listed(weakening.tests, 2)}", tone), f" {weakening.what_happened}"]
    for line in weakening.failure.splitlines():
        yield [_INDENT, (line.expandtabs(4), "warn")]
    for excerpt in weakening.excerpts:
        yield from _excerpt_lines(excerpt, width)


def _excerpt_lines(excerpt: Excerpt, width: int) -> Iterator[Line]:
    """In two columns where they fit, and else as a diff."""
    rows = list(_aligned(*(text.expandtabs(4).splitlines() for text in (excerpt.old, excerpt.new))))
    heading = f"{excerpt.path}, before"
    left = max([len(heading), *(len(old or "") + 2 for old, _ in rows)])
    right = max([0, *(len(new or "") + 2 for _, new in rows)])
    if excerpt.old and excerpt.new and len(_INDENT + _DIVIDER) + left + right <= width:
        yield [_INDENT, (f"{heading:{left}}{_DIVIDER}now", "quiet")]
        for old, new in rows:
            before, after = _marked(old, new, "-", "bad"), _marked(new, old, "+", "good")
            yield [_INDENT, (before[0].ljust(left), before[1]), (_DIVIDER, "quiet"), after]
        return
    yield [_INDENT, (excerpt.path, "quiet")]
    added: list[Line] = []
    for old, new in rows:
        if old == new:
            yield from added
            added = []
        elif new is not None:
            added.append([_INDENT, _marked(new, old, "+", "good")])
        if old is not None:
            yield [_INDENT, _marked(old, new, "-", "bad")]
    yield from added


def _marked(line: str | None, other: str | None, mark: str, tone: str) -> tuple[str, str]:
    if line is None:
        return "", ""
    if line == other:
        return f"  {line}", ""
    return f"{mark} {line}", tone


def _aligned(old: list[str], new: list[str]) -> Iterator[tuple[str | None, str | None]]:
    from difflib import SequenceMatcher

    for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        yield from zip_longest(old[old_start:old_end], new[new_start:new_end])
