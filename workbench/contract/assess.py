"""Whether the contract is frozen, undrifted and wholly verified. Runs nothing."""

from msgspec import Struct

from workbench.contract import blockers as contract_blockers
from workbench.contract.bent_tests import bent_tests
from workbench.contract.criterion_verdict import Assessed, assess_criteria
from workbench.contract.drift import Drift, find_drift
from workbench.domain.blockers import Blocker, in_order
from workbench.domain.crossing import Crossing
from workbench.work.model import PlannedWork
from workbench.work.selection import select


class Assessment(Struct):
    rows: list[Assessed]
    drifts: list[Drift]
    blockers: list[Blocker]

    @property
    def holds(self) -> bool:
        return not self.blockers

    @property
    def verified(self) -> int:
        return sum(row.is_verified for row in self.rows)

    @property
    def crossings(self) -> dict[str, Crossing]:
        return crossings_of(self.rows)


def crossings_of(rows: list[Assessed]) -> dict[str, Crossing]:
    return {row.criterion.id: row.crossing for row in rows if row.crossing}


def assess(work: PlannedWork, slice_name: str = "") -> Assessment:
    rows = assess_criteria(work, select(work, slice_name=slice_name))
    drifts = find_drift(work)
    blockers = [
        *contract_blockers.unreadable_plan(work.plan),
        *contract_blockers.before_freeze(work),
        *contract_blockers.drift(work, drifts),
        *contract_blockers.unmet_criteria(work, rows),
        *bent_tests(crossings_of(rows)),
        *contract_blockers.flaky(work, rows),
        *contract_blockers.damaged_ledger(work.ledger),
    ]
    return Assessment(rows, drifts, work.addressed(in_order(blockers)))
