"""What a ledger adds up to."""

from msgspec import Struct, field
from msgspec.structs import replace

from workbench.domain.rounds import Scope
from workbench.store import events as ev
from workbench.store.baselines import Baselines
from workbench.store.check_history import CheckHistory
from workbench.store.log_lines import Entry
from workbench.store.review_history import Round, Tracked


class State(Struct):
    has_plan: bool = True
    events: int = 0
    checks: CheckHistory = field(default_factory=CheckHistory)
    baselines: Baselines = field(default_factory=Baselines)
    freezes: list[ev.Frozen] = []
    frozen_on: str = ""
    """The branch of the latest freeze."""
    frozen_at: int = 0
    closed: bool = False
    former_paths: list[str] = []
    signatures: dict[str, ev.Signed] = {}
    acceptances: list[ev.Accepted] = []
    choices: dict[str, ev.Decided] = {}
    """What a person said of each auto-decided choice."""
    rounds: dict[str, Round] = {}
    findings: dict[str, Tracked] = {}
    notes: dict[str, ev.Noted] = {}
    answers: list[ev.Answered] = []
    revealed: ev.Revealed | None = None
    _latest_keys: dict[str, str] = {}
    _marked_as_guards: dict[str, str] = {}
    _unaccepted: list[str] = []
    _gates_since_acceptance: set[str] = set()
    _gates_ever: set[str] = set()
    _reverts: list[ev.Reverted] = []
    _streak: list[Round] = []

    # The contract

    @property
    def frozen(self) -> ev.Frozen | None:
        return self.freezes[-1] if self.freezes else None

    @property
    def frozen_hash(self) -> str:
        return self.frozen.hash if self.frozen else ""

    @property
    def refreezes(self) -> list[ev.Frozen]:
        return [frozen for frozen in self.freezes if frozen.reason]

    @property
    def first_base(self) -> str | None:
        """The commit at which the work started. No refreeze moves it."""
        return self.freezes[0].base if self.freezes else None

    @property
    def locked_files(self) -> dict[str, str]:
        """The hash that each protected file must keep."""
        return self.frozen.contract.files if self.frozen else {}

    @property
    def limits_paths(self) -> bool:
        """Whether the frozen contract has an `allow`."""
        return self.frozen is not None and bool(self.frozen.contract.allow)

    @property
    def last_revert(self) -> ev.Reverted | None:
        """The latest one that has not been undone."""
        return self._reverts[-1] if self._reverts else None

    def is_marked_as_guard(self, criterion: str, check_hash: str) -> bool:
        return self._marked_as_guards.get(criterion) == check_hash

    @property
    def has_marked_guards(self) -> bool:
        return bool(self._marked_as_guards)

    def unaccepted(self, gate_hash: str) -> list[str]:
        """The changes to the terms that a person has yet to accept, given today's gate."""
        waiting = list(self._unaccepted)
        if self._gates_since_acceptance - {gate_hash}:
            waiting.append("the gate changed after it was recorded")
        return waiting

    def has_accepted_damage(self, key: str) -> bool:
        return any(key in acceptance.damage for acceptance in self.acceptances)

    def has_accepted_flakiness(self, tree: str) -> bool:
        return any(acceptance.flaky == tree for acceptance in self.acceptances)

    def key_of_latest(self, kind: type[ev.Event]) -> str:
        """The hash by which the latest such event can be found in any copy of the ledger."""
        return self._latest_keys[kind.__name__]

    # The review

    @property
    def scope(self) -> Scope:
        if not self.has_plan:
            return "change"
        return "code" if self.freezes else "plan"

    @property
    def latest_round(self) -> Round | None:
        """The latest round of the current scope."""
        for round_ in reversed(self.rounds.values()):
            if round_.opened.scope == self.scope:
                return round_
        return None

    @property
    def complete_rounds(self) -> list[Round]:
        """Those of the current scope, oldest first."""
        rounds = self.rounds.values()
        return [each for each in rounds if each.completed and each.opened.scope == self.scope]

    @property
    def is_sealed(self) -> bool:
        """The gate may not be read until the latest round is complete."""
        latest = self.latest_round
        return latest is None or latest.completed is None

    @property
    def is_revealed(self) -> bool:
        """Whether someone has asked to see the gate since the latest round."""
        latest = self.latest_round
        return latest is not None and latest.revealed

    @property
    def receipt(self) -> ev.Revealed | None:
        """The latest verdict, if it passed the plan's code. That code may have changed since."""
        return self.revealed if self.revealed and self.revealed.is_receipt else None

    @property
    def open_notes(self) -> list[ev.Noted]:
        return [note for note in self.notes.values() if note.status == "open"]

    @property
    def dollars_spent(self) -> float:
        return sum(round_.usage.dollars for round_ in self.rounds.values())

    def streak(self, slice_name: str) -> list[Round]:
        """One slice's complete rounds since the last pass, or since a person said to go on."""
        wanted = (self.scope, slice_name)
        return [each for each in self._streak if (each.opened.scope, each.opened.slice) == wanted]

    def was_ever_the_gate(self, content_hash: str) -> bool:
        return content_hash in self._gates_ever

    # Adding up

    def apply(self, key: str, entry: Entry[ev.AnyEvent]) -> None:
        self.events += 1
        self._latest_keys[type(entry.event).__name__] = key
        self._apply_to_contract(entry)
        self._apply_to_review(entry.event)
        self._gates_ever |= self._gates_since_acceptance

    def _apply_to_contract(self, entry: Entry[ev.AnyEvent]) -> None:
        event = entry.event
        match event:
            case ev.Ran():
                self.checks.add(event)
            case ev.Guarded():
                self._marked_as_guards |= event.checks
            case ev.Frozen():
                self._freeze(event)
                self.frozen_on = entry.branch
                self.frozen_at = entry.at
            case ev.Signed():
                self.signatures[event.id] = event
            case ev.Accepted():
                self.acceptances.append(event)
                self._unaccepted = []
                self._gates_since_acceptance = {event.gate}
                if event.tests:
                    runs = self.checks.latest_on(event.tests.code)
                    self.baselines.accept(event, event.tests, runs)
            case ev.Decided():
                self.choices[event.decision] = event
            case ev.Closed():
                self.closed = True
            case ev.Moved():
                self.former_paths.append(event.old)
            case ev.Reverted(undone=True):
                self._reverts = self._reverts[:-1]
            case ev.Reverted():
                self._reverts.append(event)

    def _freeze(self, event: ev.Frozen) -> None:
        if self.freezes and not event.reason:
            self._unaccepted.append("the plan was frozen twice, on branches that were merged")
        ran = self.checks.latest if self.freezes else self.checks.latest_falsify
        self.baselines.freeze(event, ran)
        self.freezes.append(event)
        self.closed = False
        self._unaccepted += event.loosened
        self._gates_since_acceptance.add(event.gate)

    def _apply_to_review(self, event: ev.AnyEvent) -> None:
        match event:
            case ev.Opened():
                self.rounds[event.round] = Round(len(self.rounds) + 1, event)
                self._gates_since_acceptance.add(event.gate)
            case ev.Reported() if event.round in self.rounds:
                self.rounds[event.round].reports[event.seat] = event
                self.rounds[event.round].usage += event.usage
            case ev.Completed() if event.round in self.rounds:
                self._complete(self.rounds[event.round], event)
            case ev.Triaged() if event.finding in self.findings:
                tracked = self.findings[event.finding]
                tracked.finding = replace(tracked.finding, status=event.status, reason=event.reason)
                tracked.triage = event
            case ev.Noted():
                self.notes[event.id] = event
            case ev.Answered():
                self.answers.append(event)
            case ev.Continued():
                self._streak = []
            case ev.Revealed() if event.round in self.rounds:
                self.revealed = event
                self.rounds[event.round].revealed = True
                if event.verdict == "pass":
                    self._streak = []

    def _complete(self, done: Round, event: ev.Completed) -> None:
        done.completed = event
        self._streak.append(done)
        for finding in event.findings:
            tracked = self.findings.setdefault(finding.id, Tracked(finding, done.opened.scope, []))
            if tracked.triage and tracked.triage.status != finding.status:
                tracked.triage = None
            tracked.finding = finding
            tracked.rounds.append(done.number)
        for name in event.fixed:
            if name in self.findings:
                self.findings[name].finding = replace(self.findings[name].finding, status="fixed")
