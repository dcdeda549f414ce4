"""The typed events that a step emits while it runs. Front ends only render them."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from workbench.domain.criteria import CheckResult


class Notice(Struct):
    text: str


class CheckStarted(Struct):
    id: str
    command: str


class CheckOutput(Struct):
    id: str
    text: str


class CheckFinished(Struct):
    result: CheckResult


class ReviewerProgress(Struct):
    reviewer: str
    state: Literal["waiting", "working", "done", "failed"]
    activity: str = ""
    seconds: float = 0
    tokens: int = 0
    dollars: float = 0

    @property
    def figures(self) -> str:
        if not self.tokens:
            return f"{self.seconds:.0f} s"
        return f"{self.seconds:.0f} s  {self.tokens:,} tokens  ${self.dollars:.2f}"


Progress = Notice | CheckStarted | CheckOutput | CheckFinished | ReviewerProgress
Emit = Callable[[Progress], None]


def ignore(_: Progress) -> None:
    """For callers that want only the result."""
