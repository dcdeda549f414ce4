"""A round of review, and a finding over several rounds, as a ledger tells them."""

from msgspec import Struct, field

from workbench.domain.findings import Finding
from workbench.domain.rounds import Scope, Seat, Usage
from workbench.store.events import Completed, Opened, Reported, Triaged


class Round(Struct):
    number: int
    opened: Opened
    reports: dict[str, Reported] = {}
    completed: Completed | None = None
    revealed: bool = False
    usage: Usage = field(default_factory=Usage)

    @property
    def models(self) -> list[Seat]:
        return [seat for seat in self.opened.seats if seat.is_model]

    @property
    def reviewers(self) -> list[str]:
        return list(dict.fromkeys(seat.reviewer for seat in self.opened.seats))

    @property
    def findings(self) -> list[Finding]:
        """As merged at the end. There are none until the round is complete."""
        return self.completed.findings if self.completed else []

    @property
    def errors(self) -> dict[str, str]:
        return {name: report.error for name, report in self.reports.items() if report.error}

    def has_finished(self, seat: str) -> bool:
        return seat in self.reports and not self.reports[seat].error


class Tracked(Struct):
    """A finding, followed from round to round."""

    finding: Finding
    scope: Scope
    rounds: list[int]
    triage: Triaged | None = None

    @property
    def triaged_after_reveal(self) -> bool:
        return self.triage is not None and self.triage.after_reveal
