"""A plan and its criteria, whichever dialect they were written in."""

import re
from typing import Literal

from msgspec import Struct

from workbench.domain.criteria import Kind, Term
from workbench.markdown import Document
from workbench.text import digest


class Claim(Struct):
    """What the implementer says about a criterion."""

    status: Literal["pass", "fail"] | None
    evidence: str = ""
    tick: bool = False
    """A ticked box or its like, in a dialect that has no place for a command and its output."""


class Problem(Struct):
    line: int
    rule: str
    message: str
    level: Literal["error", "warning"] = "error"


class Criterion(Struct, kw_only=True):
    id: str = ""
    text: str
    command: str | None = None
    expect: str = ""
    kind: Kind = "change"
    line: int
    end: int = 0
    slice: str = ""
    note: str = ""
    """An expectation in prose. People and reviewers read it; no output is matched against it."""
    claim: Claim | None = None
    form: Literal["table", "line", "foreign"] = "foreign"
    """Only the two native forms can state a kind and take a written claim."""
    claim_columns: tuple[int | None, int | None] = (None, None)
    """In a table, the positions of Status and Evidence."""

    def __post_init__(self) -> None:
        self.end = self.end or self.line
        if self.command is None:
            self.kind = "manual"

    @property
    def term(self) -> Term:
        text = f"{self.text} (expected: {self.note})" if self.note else self.text
        return Term(self.id, self.kind, text, self.command, self.expect)

    @property
    def check_hash(self) -> str:
        """Ties a run to this command and this Expect."""
        return digest(f"{self.command}\0{self.expect}")[:16]


class Reading(Struct):
    """What one dialect found."""

    criteria: list[Criterion] = []
    problems: list[Problem] = []


class Plan(Struct, kw_only=True):
    path: str
    source: str
    """The file's exact text."""
    document: Document
    title: str
    dialect: str
    criteria: list[Criterion]
    problems: list[Problem]
    """Faults that make the contract ambiguous. Nothing runs until they are mended."""
    drafter: str = ""
    allow: list[str] = []
    protect: list[str] = []
    tests: list[str] = []

    @property
    def first_placeholder(self) -> Criterion | None:
        """A criterion whose whole check is still the template's."""
        for criterion in self.criteria:
            if re.fullmatch(r"<[\w ]+>", criterion.command or ""):
                return criterion
        return None
