"""Everything that a ledger can record. These shapes are the on-disk format."""

from typing import Literal

from workbench.domain.criteria import CheckResult, Contract
from workbench.domain.crossing import KeptTests
from workbench.domain.findings import (
    Finding,
    Severity,
    Status,
)
from workbench.domain.record import Record
from workbench.domain.rounds import Probe, Scope, Seat, Usage


class Event(Record, tag_field="type", tag=str.lower):
    pass


class Ran(Event):
    step: Literal["falsify", "verify", "retest"]
    """A retest is found only in older ledgers."""
    run: str
    tree: str
    contract: str
    results: list[CheckResult]
    artifacts: dict[str, str] = {}
    rewrote: list[str] = []
    """Files that changed while the checks ran. Any at all void the run."""
    at: str | None = None
    """The commit, when the checks ran in a scratch copy of it."""
    tests_of: str = ""
    """For such a run, the state of the code whose tests were used."""

    @property
    def tested(self) -> str:
        """The state of the code that had these tests."""
        return self.tests_of or self.tree

    @property
    def not_passing(self) -> list[CheckResult]:
        return [result for result in self.results if not result.passed]


class Guarded(Event):
    checks: dict[str, str]


class Frozen(Event):
    hash: str
    contract: Contract
    base: str | None
    gate: str
    reason: str = ""
    drafter: str = ""
    weak: list[str] = []
    never_red: list[str] = []
    loosened: list[str] = []
    retroactive: bool = False
    text: str = ""
    """The git blob of the plan as it was written."""
    tests: KeptTests | None = None


class Pinned(Event):
    """Found only in older ledgers."""

    files: dict[str, str]


class Signed(Event):
    id: str
    term: str
    tree: str
    by: str
    note: str = ""


class Accepted(Event):
    reason: str
    by: str
    gate: str
    damage: list[str] = []
    tests: KeptTests | None = None
    """The tests that were accepted, which the checks that objected are held to from now on."""
    flaky: str = ""
    """The state of the code on which checks were accepted as flaky."""


class Decided(Event):
    decision: str
    by: str
    instead: str = ""


class Closed(Event):
    by: str
    reason: str = ""


class Moved(Event):
    old: str
    new: str


class Reverted(Event):
    paths: list[str]
    saved: str
    undone: bool = False


class Opened(Event):
    """A review round began."""

    round: str
    scope: Scope
    packs: list[str]
    tier: str
    seats: list[Seat]
    tree: str
    base: str
    plan: str
    contract: str
    gate: str
    inputs: str
    """A hash of all that the reviewers are given, so that a retry can keep finished ones."""
    slice: str = ""
    partial: str = ""
    """Why this round does not count as a review of the whole plan or diff, if it does not."""
    withheld: list[str] = []
    text: str = ""
    """The git blob of the plan, in a round that reviews the plan."""
    rules: dict[str, int] = {}
    """For each convention that applied, how many of its instructions were sent."""
    left_out: dict[str, int] = {}
    """And how many the budget left out."""


class Reported(Event):
    round: str
    seat: str
    seconds: float
    usage: Usage
    error: str = ""
    findings: list[Finding] = []
    probes: list[Probe] = []
    coverage: dict[str, list[str]] = {}
    """For each changed file, the criteria that it serves."""


class Completed(Event):
    """Every reviewer of the round finished."""

    round: str
    findings: list[Finding]
    fixed: list[str] = []


class Triaged(Event):
    finding: str
    status: Status
    severity: Severity
    by: str
    reason: str = ""
    after_reveal: bool = False


class Noted(Event):
    """A person's note. A later event with the same ID replaces it."""

    id: str
    text: str
    severity: Severity
    by: str
    path: str = ""
    line: int = 0
    """0 for a note on the whole plan."""
    quote: str = ""
    context: tuple[str, str] = ("", "")
    """The lines before and after, which tell apart quotes that repeat."""
    removed: bool = False
    """The note is on lines that the change removed."""
    suggestion: str | None = None
    status: Literal["open", "resolved", "deleted"] = "open"


class Answered(Event):
    """A person approved the plan, or asked for changes."""

    approved: bool
    text: str
    """The git blob of the plan that they read."""
    by: str


class Continued(Event):
    by: str


class Patch(Record):
    id: str
    paths: list[str]


class Revealed(Event):
    """The gate was shown. A `pass` on a plan's code is the receipt."""

    verdict: Literal["pass", "blocked"]
    scope: Scope
    round: str
    tree: str
    contract: str
    gate: str
    signed_by: str | None = None
    """Who signed for the elevated paths."""
    patches: list[Patch] = []
    """What they signed for, in the forms in which it may land."""

    @property
    def is_receipt(self) -> bool:
        return self.verdict == "pass" and self.scope == "code"


AnyEvent = (
    Ran
    | Guarded
    | Frozen
    | Pinned
    | Signed
    | Accepted
    | Decided
    | Closed
    | Moved
    | Reverted
    | Opened
    | Reported
    | Completed
    | Triaged
    | Noted
    | Answered
    | Continued
    | Revealed
)
