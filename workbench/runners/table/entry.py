"""What an entry of the runner table is made of. Every pattern is for the start of a line."""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from workbench.domain.criteria import Outcome

Sign = str | Callable[[str], str | None]
"""A pattern, or a function that returns the telling line."""
Match = re.Match[str]
Figures = tuple[int, int]
"""How many tests passed, and how many failed."""

SOME = r"[1-9]\d*"
_LONGEST_NUMBER = 18


class Tally(Struct):
    line: str
    passed: int
    failed: int


class Runner(Struct):
    name: str
    cues: tuple[str, ...]
    """Output with none of these is not this runner's, and is spared the patterns."""
    signs: list[tuple[Outcome, Sign]]
    """The first sign that is found decides."""
    tallies: Callable[[str], list[Tally]] | None = None
    """None for a tool that only starts test runners."""
    repeats: tuple[str, ...] = ()
    """The runners that print this format beside their own summary of the same tests."""

    def may_have_written(self, output: str) -> bool:
        return any(cue in output for cue in self.cues)


class Summary(Struct):
    """The lines with which a run ends. Its `with_` methods are signs."""

    pattern: str
    read: Callable[[Match, str], Figures | None]
    """Given the match and the output since the last one. None if it is no summary after all."""

    def tallies(self, output: str) -> list[Tally]:
        found = []
        start = 0
        for match in find_all(self.pattern, output):
            figures = self.read(match, match.string[start : match.start() + 1])
            start = match.end()
            if figures is not None:
                passed, failed = figures
                found.append(Tally(line_of(match), max(passed, 0), failed))
        return found

    def with_failure(self, output: str) -> str | None:
        return next((tally.line for tally in self.tallies(output) if tally.failed), None)

    def with_pass(self, output: str) -> str | None:
        return next((tally.line for tally in self.tallies(output) if tally.passed), None)

    def with_anything(self, output: str) -> str | None:
        return next((tally.line for tally in self.tallies(output)), None)


def find_all(pattern: str, output: str) -> Iterator[Match]:
    # `re` skips ahead to a literal newline, whereas it tries `^` at every character.
    return re.finditer(f"\n(?:{pattern})", f"\n{output}", re.M)


def line_of(match: Match) -> str:
    """The whole of the first line of something that `find_all` found."""
    start = match.start() + 1
    end = match.string.find("\n", start)
    return match.string[start:] if end < 0 else match.string[start:end]


def find_line(sign: Sign, output: str) -> str | None:
    if callable(sign):
        return sign(output)
    return next(map(line_of, find_all(sign, output)), None)


def count_lines(pattern: str, output: str) -> int:
    return sum(1 for _ in find_all(pattern, output))


def number(digits: str | None) -> int:
    # int() refuses a very long number.
    return int(digits[:_LONGEST_NUMBER]) if digits else 0


def number_before(words: str, text: str) -> int:
    """As in `3 passed`, summed over every place where the pattern `words` is found."""
    return sum(map(number, re.findall(rf"\b(\d+) (?:{words})\b", text)))


def number_after(label: str, text: str) -> int:
    """As in `Passed: 3`, summed over every place where the pattern `label` is found."""
    return sum(map(number, re.findall(rf"(?:{label}) *(\d+)", text)))


def passed_and_failed(summary: Match, _before: str) -> Figures:
    """Reads a summary that says `3 passed` and `1 failed`, in any order."""
    return number_before("passed", summary[0]), number_before("failed", summary[0])
