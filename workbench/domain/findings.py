"""What a reviewer found."""

from typing import Literal

from workbench.domain.record import Record

Severity = Literal["critical", "major", "minor"]
Axis = Literal["spec", "standards"]
Status = Literal["open", "unsubstantiated", "refuted", "confirmed", "dismissed", "fixed"]

SEVERITIES: tuple[Severity, ...] = ("critical", "major", "minor")
_ALIASES: dict[Severity, str] = {
    "critical": "critical high blocker",
    "major": "major med medium should-fix",
    "minor": "minor low nice-to-have nit",
}


def read_severity(word: str) -> Severity | None:
    word = word.strip().lower().replace("_", "-").replace(" ", "-")
    return next((severity for severity, names in _ALIASES.items() if word in names.split()), None)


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
        claims = (self.claim, *(source.claim for source in self.sources))
        return list(dict.fromkeys(filter(None, claims)))
