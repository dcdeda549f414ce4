"""A line of the gate, and those lines that concern the contract."""

from msgspec import Struct

from workbench.contract import blockers as contract_blockers
from workbench.contract.assess import Assessment, assess
from workbench.domain.blockers import Blocker, in_order
from workbench.domain.findings import Finding
from workbench.work.model import PlannedWork, Work


class Condition(Struct):
    """One line of the gate."""

    name: str
    blockers: list[Blocker]
    findings: list[Finding] = []
    """Those that are held against it, even if they are within its limit."""

    @property
    def is_met(self) -> bool:
        return not self.blockers


def blockers_of(work: Work, conditions: list[Condition]) -> list[Blocker]:
    blockers = [blocker for condition in conditions for blocker in condition.blockers]
    return work.addressed(in_order(blockers))


def contract_conditions(work: Work, assessment: Assessment | None = None) -> list[Condition]:
    """Pass the `assessment` if it has been made already."""
    conditions = []
    if isinstance(work, PlannedWork) and work.state.frozen:
        blockers = (assessment or assess(work)).blockers
        conditions.append(Condition("the contract is undrifted and verified", blockers))
    elif work.plan:
        blockers = contract_blockers.unreadable_plan(work.plan)
        blockers += contract_blockers.damaged_ledger(work.ledger)
        conditions.append(Condition("the contract can be read", blockers))
    else:
        blockers = contract_blockers.damaged_ledger(work.ledger)
        conditions.append(Condition("the ledger is whole", blockers))
    if work.state.limits_paths:
        blockers = contract_blockers.outside_allow(work)
        conditions.append(Condition("every change is inside allow", blockers))
    blockers = contract_blockers.unaccepted(work)
    conditions.append(Condition("no change to the terms awaits a person", blockers))
    return conditions
