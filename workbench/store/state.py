"""What a ledger adds up to."""

from msgspec import Struct, field
from msgspec.structs import replace

from workbench.domain.criteria import CheckResult, Outcome
from workbench.domain.findings import (
    Finding,
)
from workbench.domain.rounds import Scope, Seat, Usage
from workbench.store import events as ev
from workbench.store.log import Entry

REMEMBERED_TREES = 8
"""For each criterion. Code that goes back to an older state than that has to be verified again."""


class Run(Struct, array_like=True, gc=False):
    name: str
    step: str
    tree: str
    result: CheckResult


class Round(Struct):
    number: int
    opened: ev.Opened
    reports: dict[str, ev.Reported] = {}
    completed: ev.Completed | None = None
    revealed: bool = False
    usage: Usage = field(default_factory=Usage)

    @property
    def models(self) -> list[Seat]:
        return [seat for seat in self.opened.seats if seat.reviewer != "rules"]


class Tracked(Struct):
    """A finding, followed from round to round."""

    finding: Finding
    scope: Scope
    rounds: list[int]
    triage: ev.Triaged | None = None


class State(Struct):
    events: int = 0
    keys: dict[str, str] = {}
    """The hash of the latest event of each type."""
    falsified: ev.Ran | None = None
    last_run: ev.Ran | None = None
    runs: dict[str, list[Run]] = {}
    """By criterion, oldest first: the latest runs on the working tree that were not voided."""
    outcomes: dict[str, set[Outcome]] = {}
    """By check, every outcome that it ever had in such a run."""
    artifacts: dict[str, str] = {}
    guards: dict[str, str] = {}
    freezes: list[ev.Frozen] = []
    branch: str = ""
    frozen_at: int = 0
    pinned: dict[str, str] = {}
    weak: set[str] = set()
    retests: dict[str, Outcome | None] = {}
    """Weak reds that still have to be seen red at the base, with the latest attempt."""
    signatures: dict[str, ev.Signed] = {}
    unaccepted: list[str] = []
    gates_seen: set[str] = set()
    gates_ever: set[str] = set()
    acceptances: list[ev.Accepted] = []
    decisions: dict[str, ev.Decided] = {}
    former_paths: list[str] = []
    reverts: list[ev.Reverted] = []
    closed: bool = False
    rounds: dict[str, Round] = {}
    findings: dict[str, Tracked] = {}
    streak: list[Round] = []
    """The complete rounds since the last pass, or since a person said to go on."""
    revealed: ev.Revealed | None = None
    notes: dict[str, ev.Noted] = {}
    answers: list[ev.Answered] = []

    @property
    def frozen(self) -> ev.Frozen | None:
        return self.freezes[-1] if self.freezes else None

    @property
    def scope(self) -> Scope:
        return "code" if self.freezes else "plan"

    @property
    def latest_round(self) -> Round | None:
        """The latest round of the current scope."""
        rounds = reversed(self.rounds.values())
        return next((each for each in rounds if each.opened.scope == self.scope), None)

    def apply(self, key: str, entry: Entry[ev.AnyEvent]) -> None:
        self.events += 1
        self.keys[type(entry.event).__name__] = key
        _apply_to_contract(self, entry)
        _apply_to_review(self, entry.event)
        self.gates_ever |= self.gates_seen


def _apply_to_contract(state: State, entry: Entry[ev.AnyEvent]) -> None:
    match event := entry.event:
        case ev.Ran():
            _apply_run(state, event)
        case ev.Guarded():
            state.guards |= event.checks
        case ev.Frozen():
            if state.freezes and not event.reason:
                state.unaccepted.append("the plan was frozen twice, on branches that were merged")
            state.freezes.append(event)
            state.branch, state.closed, state.pinned = entry.branch, False, {}
            state.frozen_at = entry.at
            state.unaccepted += event.loosened
            state.gates_seen.add(event.gate)
            state.weak.update(event.weak)
        case ev.Pinned():
            state.pinned = event.files | state.pinned
            state.retests |= dict.fromkeys(state.weak)
            state.weak = set()
        case ev.Signed():
            state.signatures[event.id] = event
        case ev.Accepted():
            state.unaccepted, state.retests, state.gates_seen = [], {}, {event.gate}
            state.acceptances.append(event)
        case ev.Decided():
            state.decisions[event.decision] = event
        case ev.Closed():
            state.closed = True
        case ev.Moved():
            state.former_paths.append(event.old)
        case ev.Reverted():
            state.reverts = state.reverts[:-1] if event.undone else [*state.reverts, event]


def _apply_run(state: State, ran: ev.Ran) -> None:
    if ran.step == "retest":
        for result in ran.results:
            state.retests[result.id] = result.outcome
            if result.outcome != "pass":
                del state.retests[result.id]
        return
    state.last_run = ran
    state.artifacts |= ran.artifacts
    if ran.step == "falsify":
        state.falsified = ran
    if ran.at is None and not ran.rewrote:
        for result in ran.results:
            state.outcomes.setdefault(result.check_hash, set()).add(result.outcome)
            _remember(
                state.runs.setdefault(result.id, []), Run(ran.run, ran.step, ran.tree, result)
            )


def _remember(runs: list[Run], new: Run) -> None:
    """A tree's runs are forgotten together: a pass must never outlive the failure after it."""

    def kind(run: Run) -> tuple[str, ...]:
        return run.step, run.result.check_hash, run.result.outcome

    if any(run.tree == new.tree for run in runs):
        runs[:] = [run for run in runs if run.tree != new.tree or kind(run) != kind(new)]
    elif len({run.tree for run in runs}) >= REMEMBERED_TREES:
        runs[:] = [run for run in runs if run.tree != runs[0].tree]
    runs.append(new)


def _apply_to_review(state: State, event: ev.AnyEvent) -> None:
    match event:
        case ev.Opened():
            state.rounds[event.round] = Round(len(state.rounds) + 1, event)
            state.gates_seen.add(event.gate)
        case ev.Reported() if event.round in state.rounds:
            state.rounds[event.round].reports[event.seat] = event
            state.rounds[event.round].usage += event.usage
        case ev.Completed() if event.round in state.rounds:
            _complete(state, state.rounds[event.round], event)
        case ev.Triaged() if event.finding in state.findings:
            tracked = state.findings[event.finding]
            tracked.finding = replace(tracked.finding, status=event.status, reason=event.reason)
            tracked.triage = event
        case ev.Noted():
            state.notes[event.id] = event
        case ev.Answered():
            state.answers.append(event)
        case ev.Continued():
            state.streak = []
        case ev.Revealed() if event.round in state.rounds:
            state.revealed = event
            state.rounds[event.round].revealed = True
            if event.verdict == "pass":
                state.streak = []


def _complete(state: State, done: Round, event: ev.Completed) -> None:
    done.completed = event
    state.streak.append(done)
    for finding in event.findings:
        tracked = state.findings.setdefault(finding.id, Tracked(finding, done.opened.scope, []))
        if tracked.triage and tracked.triage.status != finding.status:
            tracked.triage = None
        tracked.finding = finding
        tracked.rounds.append(done.number)
    for key in event.fixed:
        if key in state.findings:
            state.findings[key].finding = replace(state.findings[key].finding, status="fixed")
