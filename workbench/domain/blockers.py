"""What stands between the work and a pass. It is worked out once; front ends only render it."""

import shlex
from collections.abc import Iterable
from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from workbench.actors import personal_command

StageName = Literal["Plan", "Falsify", "Freeze", "Assess", "Review", "Gate"]


class Actor(StrEnum):
    AGENT = auto()
    PERSON = auto()


class BlockerKind(StrEnum):
    """In the order in which they are best cleared. The values are public, in JSON."""

    UNREADABLE_PLAN = auto()
    NO_CRITERIA = auto()
    PLACEHOLDER = auto()
    NOT_FALSIFIED = auto()
    FALSIFY_FAILED = auto()
    NOT_FROZEN = auto()
    DRIFT = auto()
    VOID_RUN = auto()
    OUTSIDE_ALLOW = auto()
    CONTRADICTED = auto()
    FAILED = auto()
    WEAKENED = auto()
    HOLLOW = auto()
    COPY_FAILED = auto()
    STALE = auto()
    UNVERIFIED = auto()
    FLAKY = auto()
    UNSIGNED = auto()
    UNREADABLE_GATE = auto()
    UNACCEPTED = auto()
    DAMAGED_LEDGER = auto()

    NO_CHANGE = auto()
    LOOP_STOPPED = auto()
    NOT_REVIEWED = auto()
    REVIEW_INCOMPLETE = auto()
    REVIEW_OUTDATED = auto()
    UNTRIAGED = auto()
    FINDINGS = auto()
    OPEN_NOTES = auto()
    TOO_FEW_REVIEWERS = auto()
    ELEVATED = auto()

    LOST_EVENTS = auto()
    GATE_LOOSENED = auto()
    ELEVATED_WITHOUT_PLAN = auto()
    PLAN_REQUIRED = auto()


_ORDER = list(BlockerKind)
_SEALING = (BlockerKind.NOT_REVIEWED, BlockerKind.REVIEW_INCOMPLETE)
_ABOUT_THE_GATE_FILE = (
    BlockerKind.UNREADABLE_GATE,
    BlockerKind.TOO_FEW_REVIEWERS,
    BlockerKind.GATE_LOOSENED,
)


class Blocker(Struct):
    kind: BlockerKind
    subjects: list[str]
    """The criteria, paths or findings concerned."""
    message: str
    """What is wrong, as a sentence."""
    stage: StageName
    """Where on the screen it is dealt with."""
    todo: str
    """What to do about it, as "Next" words it."""
    arguments: list[str] = []
    """To `workbench`, once that is done. Empty where only work on files clears it."""
    details: list[str] = []
    """A line for each subject, where there is more to say."""
    command: str = ""
    actor: Actor = Actor.AGENT

    def __post_init__(self) -> None:
        # Both follow from the arguments, so no blocker can name a command that its actor is denied.
        if self.arguments:
            self.command = shlex.join(["workbench", *self.arguments])
        if personal_command(self.arguments) or self.is_about_the_gate_file:
            self.actor = Actor.PERSON

    def naming_plan(self, plan: str | None) -> "Blocker":
        """The same, with a command that names this plan."""
        fields = asdict(self)
        fields["arguments"] = with_plan(self.arguments, plan)
        return Blocker(**fields)

    @property
    def seals_the_gate(self) -> bool:
        return self.kind in _SEALING

    @property
    def is_about_the_gate_file(self) -> bool:
        """Even its remedy would tell an agent something of the bar."""
        return self.kind in _ABOUT_THE_GATE_FILE

    @property
    def reason(self) -> str:
        """The message and the command, for places that hold only plain text."""
        if not self.command:
            return self.message
        who = "A person can run" if self.actor is Actor.PERSON else "Run"
        return f"{self.message} {who} `{self.command}`."


def with_plan(arguments: list[str], plan: str | None) -> list[str]:
    if plan is None or not arguments or plan in arguments:
        return arguments
    command, *rest = arguments
    if command == "note":
        return [command, "--plan", plan, *rest]
    return [command, plan, *rest]


def in_order(blockers: Iterable[Blocker]) -> list[Blocker]:
    return sorted(blockers, key=lambda blocker: _ORDER.index(blocker.kind))


def reasons(blockers: Iterable[Blocker]) -> list[str]:
    return [blocker.reason for blocker in blockers]
