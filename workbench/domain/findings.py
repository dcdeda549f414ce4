"""What a reviewer found."""

from typing import Literal

from workbench.domain.record import Record

Severity = Literal["critical", "major", "minor"]
Axis = Literal["spec", "standards"]
Status = Literal["open", "unsubstantiated", "refuted", "confirmed", "dismissed", "fixed"]

SEVERITIES: tuple[Severity, ...] = ("critical", "major", "minor")
WHOLE_FILE = "file:"
"""Starts the anchor of a finding that cites removed lines, which have no neighbours to hash."""

_ALIASES: dict[Severity, tuple[str, ...]] = {
    "critical": ("critical", "high", "blocker"),
    "major": ("major", "med", "medium", "should-fix"),
    "minor": ("minor", "low", "nice-to-have", "nit"),
}
_CLOSED_ORDER = ("unsubstantiated", "refuted", "dismissed", "fixed")


def read_severity(word: str) -> Severity | None:
    word = word.strip().lower().replace("_", "-").replace(" ", "-")
    for severity, names in _ALIASES.items():
        if word in names:
            return severity
    return None


class Source(Record):
    reviewer: str
    id: str
    model: str = ""
    claim: str = ""


class Finding(Record):
    id: str
    claim: str
    severity: Severity = "major"
    lens: str = ""
    axis: Axis = "spec"
    path: str = ""
    line: int = 0
    quote: str = ""
    fix: str = ""
    status: Status = "open"
    anchor: str = ""
    """A hash of the cited lines and their neighbours, which tells when they change."""
    sources: list[Source] = []
    reason: str = ""
    rule: str = ""
    """The policy or lesson that it cites."""
    advisory: bool = False
    """It says only that a policy is not followed."""

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    @property
    def wordings(self) -> list[str]:
        claims = [self.claim, *(source.claim for source in self.sources)]
        return [claim for claim in dict.fromkeys(claims) if claim]

    @property
    def votes(self) -> int:
        """How many reviewers reported it."""
        return len({source.reviewer for source in self.sources})

    @property
    def counts(self) -> bool:
        """Whether it is held against the gate's limits."""
        return self.status in ("open", "confirmed")

    @property
    def is_standing(self) -> bool:
        """Nobody has closed it, though its quote may not have been found."""
        return self.counts or self.status == "unsubstantiated"

    @property
    def is_serious(self) -> bool:
        return self.severity != "minor"

    @property
    def needs_triage(self) -> bool:
        """Too grave to ignore, and too doubtful to count."""
        return self.status == "unsubstantiated" and self.severity == "critical"

    @property
    def is_only_advice(self) -> bool:
        """A critical finding is a wrong result or a hole, whichever policy it also breaks."""
        return self.advisory and self.status == "open" and self.severity != "critical"

    @property
    def cites_removed_lines(self) -> bool:
        return self.anchor.startswith(WHOLE_FILE)

    @property
    def rank(self) -> tuple[int, int, int]:
        """For sorting: those that count come first; then by votes, and by severity."""
        standing = -1 if self.counts else _CLOSED_ORDER.index(self.status)
        return standing, -self.votes, SEVERITIES.index(self.severity)

    def is_worse_than(self, other: "Finding") -> bool:
        return SEVERITIES.index(self.severity) < SEVERITIES.index(other.severity)
