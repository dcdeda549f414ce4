"""What the crossed runs showed, as lines for a terminal: each old test beside the new."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import Literal, NamedTuple

from msgspec import Struct

from workbench.domain.crossing import Crossing, Excerpt, named_tests, rewritten_tests, weakenings
from workbench.marks import MARKS, Line
from workbench.text import counted, listed, printable

HOLLOW_ADVICE = (
    "If its tests load built files that git ignores, those are today's even at the base: "
    "have `setup` build them."
)
_INDENT = "    "
_LONG_NAME = 60
_DIVIDER = " │ "
_TONES = {"-": "bad", "+": "good", " ": ""}


class Objection(Struct):
    """One thing that the crossed runs hold against the work, for any front end to draw."""

    verdict: Literal["weakened", "hollow"]
    subjects: list[str]
    """Tests, or the criterion that is hollow."""
    what_happened: str
    excerpts: list[Excerpt]
    failure: str = ""
    failure_label: str = ""


class Tally(NamedTuple):
    """Tests that block nothing, and are worth a look."""

    word: str
    tone: str
    meaning: str
    names: list[str]

    @property
    def heading(self) -> str:
        return f"{counted(len(self.names), 'test')} {self.word}"


class MarkedLine(NamedTuple):
    sign: str
    """As in a diff."""
    text: str


def objections(crossings: Mapping[str, Crossing]) -> list[Objection]:
    """`crossings` are by criterion."""
    found = []
    shown: set[MarkedLine] = set()
    for each in weakenings(crossings.values()):
        label = "How the old test fails" if each.how == "fails" else "What ran"
        what = each.what_happened
        found.append(Objection("weakened", each.tests, what, each.excerpts, each.failure, label))
        for excerpt in each.excerpts:
            shown |= _edits_in(excerpt)
    for name, crossing in crossings.items():
        if crossing.hollow:
            # One edit often both weakens a test and hollows its check.
            others = [each for each in crossing.hollow_excerpts if not _edits_in(each) <= shown]
            what = "passes at the base too, with today's tests"
            found.append(Objection("hollow", [name], what, others))
    return found


def tallies(crossings: Mapping[str, Crossing]) -> list[Tally]:
    tests = named_tests(crossings.values())
    # A bent test can be red at the base too, and must not be praised for it.
    weakened = set(tests.weakened)
    proven = [name for name in tests.proven if name not in weakened]
    rewritten = rewritten_tests(crossings.values())
    rows = (
        Tally("proven", "good", "red at the base, green now", proven),
        Tally("unproven", "warn", "new, but green at the base too", tests.unproven),
        Tally("removed", "warn", "gone or skipped, and would still pass", tests.removed),
        Tally("rewritten", "warn", "new, seen red, and then edited or dropped", rewritten),
    )
    return [row for row in rows if row.names]


def objection_lines(crossings: Mapping[str, Crossing], width: int) -> Iterator[Line]:
    for part in objection_parts(crossings):
        if isinstance(part, Excerpt):
            yield from excerpt_lines(part, width)
        else:
            yield part


def objection_parts(crossings: Mapping[str, Crossing]) -> Iterator[Line | Excerpt]:
    """Excerpts are left for whoever knows the width. A blank line comes before each objection.

    A line that is too long should wrap beside its first piece.
    """
    for objection in objections(crossings):
        symbol, tone = MARKS[objection.verdict]
        subjects = listed(objection.subjects, 2)
        yield []
        yield [(f"{symbol} ", tone), (subjects, tone), f" {objection.what_happened}"]
        yield from objection.excerpts
        if objection.failure:
            yield [_INDENT, (f"{objection.failure_label}:", "quiet")]
        for line in _lines_of(objection.failure):
            yield [_INDENT + "  ", (line, "warn")]


def tally_lines(crossings: Mapping[str, Crossing], most: int = 3) -> Iterator[Line]:
    for tally in tallies(crossings):
        meaning = (f" ({tally.meaning}): ", "quiet")
        longest = max(map(len, tally.names[:most]))
        shown = most if longest < _LONG_NAME else max(most // 3, 1)
        yield [(tally.heading, tally.tone), meaning, listed(tally.names, shown)]


def without_tones(lines: Iterable[Line]) -> str:
    rows = []
    for line in lines:
        rows.append("".join(piece if isinstance(piece, str) else piece[0] for piece in line))
    return "\n".join(row.rstrip() for row in rows).strip("\n")


def excerpt_lines(excerpt: Excerpt, width: int) -> Iterator[Line]:
    """In two columns where they fit, and else as a diff."""
    rows = paired_lines(excerpt)
    heading = printable(f"{excerpt.path}, before")
    left = max([_cells(heading), *(_cells(old.text) + 2 for old, _ in rows)])
    right = max([0, *(_cells(new.text) + 2 for _, new in rows)])
    if excerpt.old and excerpt.new and len(_INDENT + _DIVIDER) + left + right <= width:
        yield [_INDENT, (f"{_padded(heading, left)}{_DIVIDER}now", "quiet")]
        for old, new in rows:
            before = (_padded(" ".join(old), left), _TONES[old.sign])
            yield [_INDENT, before, (_DIVIDER, "quiet"), (" ".join(new), _TONES[new.sign])]
        return
    yield [_INDENT, (f"{excerpt.path}, - before, + now", "quiet")]
    for sign, text in diff_lines(excerpt):
        yield [(f"{_INDENT}{sign} ", _TONES[sign]), (text, _TONES[sign])]


def paired_lines(excerpt: Excerpt) -> list[tuple[MarkedLine, MarkedLine]]:
    """Old beside new. The shorter side of an edit is filled with blanks."""
    blank = MarkedLine(" ", "")
    rows: list[tuple[MarkedLine, MarkedLine]] = []
    for old, new in _stretches(excerpt):
        rows += zip_longest(old, new, fillvalue=blank)
    return rows


def diff_lines(excerpt: Excerpt) -> list[MarkedLine]:
    lines = []
    for old, new in _stretches(excerpt):
        lines += old if old == new else [*old, *new]
    return lines


def _edits_in(excerpt: Excerpt) -> set[MarkedLine]:
    """Less their indentation, which depends on where an excerpt starts."""
    edited = [line for line in diff_lines(excerpt) if line.sign != " "]
    return {MarkedLine(line.sign, f"{excerpt.path}: {line.text.strip()}") for line in edited}


def _stretches(excerpt: Excerpt) -> Iterator[tuple[list[MarkedLine], list[MarkedLine]]]:
    """Old and new, cut into stretches that are the same and stretches that differ."""
    from difflib import SequenceMatcher

    old, new = _lines_of(excerpt.old), _lines_of(excerpt.new)
    matcher = SequenceMatcher(None, old, new)
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        old_sign, new_sign = (" ", " ") if change == "equal" else ("-", "+")
        yield (
            [MarkedLine(old_sign, line) for line in old[old_start:old_end]],
            [MarkedLine(new_sign, line) for line in new[new_start:new_end]],
        )


def _lines_of(text: str) -> list[str]:
    """As they will be shown, so that they can be measured."""
    return printable(text).expandtabs(4).splitlines()


def _cells(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _cells(text))
