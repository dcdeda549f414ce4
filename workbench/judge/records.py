"""What is kept about judging. These shapes are the on-disk format."""

from typing import Literal

from msgspec.structs import replace

from workbench.domain.record import Record
from workbench.text import canonical, digest

Choice = Literal["a", "b", "tie"]
TaskKind = Literal["new-file", "refactoring", "integration", "tests-only"]
KINDS: tuple[TaskKind, ...] = ("new-file", "refactoring", "integration", "tests-only")
SIDES: tuple[Choice, ...] = ("a", "b")
OTHER_SIDE: dict[Choice | None, Choice] = {"a": "b", "b": "a"}

_A_FIRST = "With a first:"
_B_FIRST = "With b first:"


def join_reasons(a_first: str, b_first: str) -> str:
    """The stored form of `Decision.reasons`: one line for each order."""
    return f"{_A_FIRST} {a_first}\n{_B_FIRST} {b_first}"


def _swap_heading(line: str) -> str:
    if line.startswith(_A_FIRST):
        return _B_FIRST + line.removeprefix(_A_FIRST)
    if line.startswith(_B_FIRST):
        return _A_FIRST + line.removeprefix(_B_FIRST)
    return line


class Pair(Record, gc=False):
    key: str
    id: str
    task: str
    a: str
    b: str


class Decision(Record, gc=False):
    pair: str
    judge: str
    a_first: Choice | None = None
    """The winner when `a` was shown first; None if the reply was unreadable."""
    b_first: Choice | None = None
    confidence: float | None = None
    reasons: str = ""
    """As `join_reasons` writes them, or any text if the decision was imported."""

    @property
    def is_complete(self) -> bool:
        return bool(self.a_first and self.b_first)

    @property
    def winner(self) -> Choice | None:
        """The side that won in both orders."""
        if self.a_first == self.b_first and self.a_first != "tie":
            return self.a_first
        return None

    def reason_lines(self, swapped: bool = False) -> list[str]:
        """The lines to show, the order with `a` first on top. `swapped` calls `b` a, and `a` b."""
        lines = [line for line in self.reasons.split("\n") if line]
        if swapped:
            lines = [_swap_heading(line) for line in lines]
        return sorted(lines, key=lambda line: line.startswith(_B_FIRST))

    def reasons_when_first(self, side: Choice) -> str:
        """What the judge said when that side was shown first, or else all that it said."""
        heading = f"{_A_FIRST} " if side == "a" else f"{_B_FIRST} "
        for line in self.reasons.split("\n"):
            if line.startswith(heading):
                return line.removeprefix(heading)
        return self.reasons

    def mirrored(self) -> "Decision":
        """The same decision, on the pair with its sides the other way round."""
        return replace(
            self,
            a_first=OTHER_SIDE.get(self.b_first),
            b_first=OTHER_SIDE.get(self.a_first),
            reasons="\n".join(self.reason_lines(swapped=True)),
        )


class Label(Record, gc=False):
    """A later label of the same pair replaces this one."""

    pair: str
    choice: Choice | None
    by: str
    note: str = ""
    batch: str = ""
    """Shared by labels that were imported together, whose order means nothing."""
    informed: bool = False
    """Given after the judge's choice had been shown."""


class Side(Record):
    ref: str = ""
    commit: str = ""
    strategy: str = ""
    failures: list[str] = []
    """Why it does not meet the contract."""
    error: str = ""
    """How its strategy's command failed, if it did."""

    @property
    def name(self) -> str:
        return self.strategy or self.ref


class Contest(Record):
    """Where the candidates of a pair came from. No judge is told any of this."""

    pair: str
    kind: TaskKind
    a: Side
    b: Side
    plan: str = ""

    def winner(self, opinion: Choice | None) -> Choice | None:
        """No opinion lets a side that fails the contract beat one that passes."""
        if self.a.failures and self.b.failures:
            return None
        if self.a.failures:
            return "b"
        if self.b.failures:
            return "a"
        return opinion

    def side(self, choice: Choice) -> Side:
        return self.a if choice == "a" else self.b

    def mirrored(self) -> "Contest":
        return replace(self, a=self.b, b=self.a)


class Results(Record):
    decisions: list[Decision] = []
    labels: list[Label] = []
    contests: list[Contest] = []


def content_key(name: str, task: str, a: str, b: str) -> str:
    """Two data sets may both number their rows from 1, so the text is part of a pair's identity."""
    return digest("\0".join(canonical(text).strip() for text in (name, task, a, b)))[:16]
