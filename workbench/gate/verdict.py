"""Hold the work against the gate. This is the one place where all blockers come together."""

from typing import Literal

from msgspec import Struct

from workbench.contract.assess import Assessment
from workbench.domain.blockers import Blocker
from workbench.domain.rounds import Scope
from workbench.gate.conditions import Condition, blockers_of, contract_conditions
from workbench.gate.config import Gate, load_gate
from workbench.gate.limits import finding_conditions, reviewer_conditions
from workbench.gate.review_conditions import (
    elevation_conditions,
    review_condition,
    triage_conditions,
)
from workbench.text import counted
from workbench.work.model import Work


class Verdict(Struct):
    verdict: Literal["pass", "blocked", "sealed"]
    scope: Scope
    blockers: list[Blocker]
    """In the order in which they are best cleared."""
    conditions: list[Condition] = []
    """Empty while the gate is sealed, like the two fields that follow."""
    gate: str = ""
    prose: str = ""

    @property
    def seal(self) -> Blocker | None:
        """What keeps the gate sealed, if it is."""
        return next((blocker for blocker in self.blockers if blocker.seals_the_gate), None)

    @property
    def meaning(self) -> str:
        if self.verdict == "sealed":
            return "The review is not complete."
        if self.verdict == "blocked":
            unmet = [condition for condition in self.conditions if not condition.is_met]
            return f"{counted(len(unmet), 'rule')} not met."
        if self.scope == "plan":
            return "The plan is fit to freeze. This says nothing about any code."
        if self.scope == "change":
            return "The review meets the gate. With no plan, no check was run."
        return "The receipt holds until the code, the contract or the gate changes."


def blockers_before_reveal(work: Work, assessment: Assessment | None = None) -> list[Blocker]:
    """All that can be known without reading the gate file."""
    return blockers_of(
        work,
        [
            *contract_conditions(work, assessment),
            *elevation_conditions(work),
            review_condition(work),
            *triage_conditions(work),
        ],
    )


def find_verdict(
    work: Work, gate: Gate | None = None, assessment: Assessment | None = None
) -> Verdict:
    """Records nothing. `gate` stands in for the one on disk."""
    scope = work.state.scope
    if work.state.is_sealed:
        return Verdict("sealed", scope, blockers_before_reveal(work, assessment))
    gate = gate or load_gate(work.repo, work.config)
    reviewed = review_condition(work)
    conditions = [*contract_conditions(work, assessment), *elevation_conditions(work), reviewed]
    if reviewed.is_met:
        conditions += reviewer_conditions(work, gate)
    conditions += finding_conditions(work.state, gate)
    conditions += triage_conditions(work)
    for condition in conditions:
        condition.blockers = work.addressed(condition.blockers)
    blockers = blockers_of(work, conditions)
    word: Literal["pass", "blocked"] = "blocked" if blockers else "pass"
    return Verdict(word, scope, blockers, conditions, gate.name, gate.prose)
