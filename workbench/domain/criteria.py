"""A contract, its terms, and what their checks showed."""

from typing import Literal

from msgspec import field

from workbench.domain.record import Record

Kind = Literal["change", "guard", "manual"]
Outcome = Literal["pass", "fail", "vacuous", "broken"]


class Term(Record):
    """The part of a criterion that a freeze fixes."""

    id: str
    kind: Kind
    text: str
    command: str | None
    expect: str


class Contract(Record):
    terms: list[Term]
    allow: list[str]
    protect: list[str]
    files: dict[str, str]
    """The hash of each protected file that exists."""


class CheckResult(Record):
    id: str
    check_hash: str = field(name="check")
    """A hash of the command and its Expect: a result says nothing about any other check."""
    outcome: Outcome
    exit: int | None
    line: str
    """The line that decided the outcome."""
    seconds: float
    why: str = ""
    quoted: str = ""
    """The line that the plan's evidence quoted, if this run printed it."""

    @property
    def aside(self) -> str:
        return "" if self.why == self.line else self.why
