"""Everything that a ledger can record. These shapes are the on-disk format."""

from typing import Literal

from msgspec import Struct

Kind = Literal["change", "guard", "manual"]
Outcome = Literal["pass", "fail", "vacuous", "broken"]
Severity = Literal["critical", "major", "minor"]
Axis = Literal["spec", "standards"]
Scope = Literal["plan", "code"]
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


class Record(Struct, omit_defaults=True):
    pass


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
    check: str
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


class Probe(Record):
    lens: str
    probe: str


class Usage(Record):
    input: int = 0
    output: int = 0
    cache_write: int = 0
    cache_read: int = 0
    dollars: float = 0

    @property
    def tokens(self) -> int:
        return self.input + self.output + self.cache_write + self.cache_read

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(getattr(self, key) + getattr(other, key) for key in self.__struct_fields__))


class Seat(Record):
    """One reviewer's place in a round."""

    name: str
    reviewer: str
    lenses: list[str]
    emphasis: str = ""
    part: int = 0


class Event(Record, tag_field="type", tag=str.lower):
    pass


class Ran(Event):
    step: Literal["falsify", "verify", "retest"]
    run: str
    tree: str
    contract: str
    results: list[CheckResult]
    artifacts: dict[str, str] = {}
    rewrote: list[str] = []
    """Files that changed while the checks ran. Any at all void the run."""
    at: str | None = None
    """The commit, when the checks ran in a worktree of it."""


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


class Pinned(Event):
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
    """The gate was shown. With a `pass`, this is the receipt."""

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
