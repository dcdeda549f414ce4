"""Where the work stands: what blocks it, and the one thing to do next."""

import shlex
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from workbench.contract import blockers as contract_blockers
from workbench.contract.assess import Assessment, assess
from workbench.contract.falsification import Falsification, current_falsification
from workbench.domain.blockers import Actor, Blocker, BlockerKind, StageName, in_order, with_plan
from workbench.errors import BadInput
from workbench.gate.conditions import Condition, blockers_of, contract_conditions
from workbench.work.model import PlannedWork, Work

if TYPE_CHECKING:
    from workbench.gate.verdict import Verdict


class Next(Struct):
    stage: StageName
    text: str
    arguments: list[str] = []
    """Of the command that does it."""
    actor: Actor = Actor.AGENT
    blocker: Blocker | None = None
    """The first one. With none, all that is left is to open the gate, or to merge."""


class Overview:
    """Each part is worked out, and its code imported, when it is first asked for."""

    def __init__(self, work: Work) -> None:
        self.work = work

    @cached_property
    def falsification(self) -> Falsification | None:
        return current_falsification(self.work) if isinstance(self.work, PlannedWork) else None

    @cached_property
    def assessment(self) -> Assessment:
        """With no plan, it is empty."""
        return assess(self.work) if isinstance(self.work, PlannedWork) else Assessment([], [], [])

    @cached_property
    def verdict(self) -> "Verdict | None":
        """Only once a person has asked to see it."""
        state = self.work.state
        if not state.is_revealed:
            return None
        from workbench.gate.verdict import Verdict, blockers_before_reveal, find_verdict

        try:
            return find_verdict(self.work, assessment=self.assessment)
        except BadInput as error:
            unreadable = Condition(
                "the gate can be read", self.work.addressed([_unreadable_gate(error)])
            )
            known = blockers_before_reveal(self.work, self.assessment)
            blockers = in_order([*known, *unreadable.blockers])
            return Verdict("blocked", state.scope, blockers, [unreadable])

    @cached_property
    def contract_blockers(self) -> list[Blocker]:
        """Those that come before any review."""
        if self.work.state.scope == "plan":
            return self.assessment.blockers
        return blockers_of(self.work, contract_conditions(self.work, self.assessment))

    @cached_property
    def blockers(self) -> list[Blocker]:
        """All that stands before a pass on the code. Those of the gate file wait for its reveal."""
        if self.work.state.scope == "plan":
            return self.contract_blockers
        if self.verdict:
            return self.verdict.blockers
        from workbench.gate.verdict import blockers_before_reveal

        return blockers_before_reveal(self.work, self.assessment)

    @cached_property
    def next(self) -> Next:
        if self.work.state.closed:
            return Next("Plan", "nothing; this plan is closed")
        blocker = self._first_blocker()
        if blocker and not self._may_waste_signature(blocker):
            return Next(blocker.stage, blocker.todo, blocker.arguments, blocker.actor, blocker)
        if self.verdict is None:
            return Next("Gate", "open the gate", ["gate"])
        return Next("Gate", "nothing; the gate passed, so commit and merge")

    @property
    def next_command(self) -> str:
        """What to type after `workbench`, if anything."""
        if not self.next.arguments:
            return ""
        return shlex.join(with_plan(self.next.arguments, self.work.plan_argument))

    def _first_blocker(self) -> Blocker | None:
        """The first of `blockers`, without the cost of working out the later ones."""
        work = self.work
        if isinstance(work, PlannedWork) and work.state.frozen is None:
            unreadable = contract_blockers.unreadable_plan(work.plan)
            return (unreadable or contract_blockers.before_freeze(work))[0]
        if self.contract_blockers and not work.state.is_revealed:
            return self.contract_blockers[0]
        return self.blockers[0] if self.blockers else None

    def _may_waste_signature(self, blocker: Blocker) -> bool:
        """If the gate turns out to want findings mended, that edit will void the signature."""
        if blocker.kind is not BlockerKind.ELEVATED or self.verdict:
            return False
        from workbench.review.listing import current_findings

        return any(listed.finding.counts for listed in current_findings(self.work.state))


def _unreadable_gate(error: BadInput) -> Blocker:
    return Blocker(BlockerKind.UNREADABLE_GATE, [], str(error), "Gate", str(error), ["gate"])
