"""What is kept about judging. These shapes are the on-disk format."""

from typing import Literal

from workbench.domain.record import Record
from workbench.text import canonical, digest

Choice = Literal["a", "b", "tie"]
TaskKind = Literal["new-file", "refactoring", "integration", "tests-only"]
KINDS: tuple[TaskKind, ...] = ("new-file", "refactoring", "integration", "tests-only")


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

    @property
    def is_complete(self) -> bool:
        return bool(self.a_first and self.b_first)

    @property
    def winner(self) -> Choice | None:
        return self.a_first if self.a_first == self.b_first != "tie" else None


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
        return "b" if self.a.failures else "a" if self.b.failures else opinion


class Results(Record):
    decisions: list[Decision] = []
    labels: list[Label] = []
    contests: list[Contest] = []


def content_key(name: str, task: str, a: str, b: str) -> str:
    """Two data sets may both number their rows from 1, so the text is part of a pair's identity."""
    return digest("\0".join(canonical(text).strip() for text in (name, task, a, b)))[:16]
