"""A contract, its terms, and what their checks showed."""

from typing import Literal

import msgspec
from msgspec.structs import replace

from workbench.domain.crossing import Crossing
from workbench.domain.record import Record
from workbench.text import digest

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
    tests: list[str] = []
    """Globs that correct which files are taken for tests."""

    @property
    def hash(self) -> str:
        return digest(msgspec.json.encode(self, order="sorted"))

    @property
    def hash_as_run(self) -> str:
        """Covers only what a run depends on, so a new kind or glob needs no new run."""
        terms = [replace(term, kind="change") for term in self.terms]
        return Contract(terms, [], [], self.files).hash


class CheckResult(Record):
    id: str
    check_hash: str = msgspec.field(name="check")
    """A hash of the command and its Expect: a result says nothing about any other check."""
    outcome: Outcome
    exit: int | None
    line: str
    """The line that decided the outcome."""
    seconds: float
    why: str = ""
    quoted: str = ""
    """The line that the plan's evidence quoted, if this run printed it."""
    runner: str = ""
    """Empty if only the exit code and the output could be read."""
    ran: int = 0
    """How many tests passed or failed."""
    lacks_software: bool = False
    """It failed for want of a module or a program, so a pass after an install is no flakiness."""
    crossing: Crossing | None = None

    @property
    def passed(self) -> bool:
        return self.outcome == "pass"

    @property
    def aside(self) -> str:
        """The reason, unless it only repeats the line."""
        return "" if self.why == self.line else self.why
