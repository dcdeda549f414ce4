"""A person agrees to what an agent may not settle: looser terms, bent tests, a flaky check."""

from msgspec import Struct

from workbench.contract.assess import assess
from workbench.contract.kept_tests import keep_tests
from workbench.contract.sign_off import awaiting_acceptance
from workbench.domain.blockers import BlockerKind
from workbench.domain.crossing import Crossing, named_tests
from workbench.errors import BadInput
from workbench.store.events import Accepted
from workbench.store.gate_file import gate_hash
from workbench.text import listed
from workbench.work.model import PlannedWork, Work

CLEARED_BY_ACCEPTING = (
    BlockerKind.WEAKENED,
    BlockerKind.HOLLOW,
    BlockerKind.COPY_FAILED,
    BlockerKind.FLAKY,
    BlockerKind.UNACCEPTED,
    BlockerKind.DAMAGED_LEDGER,
)


class Pending(Struct):
    """All that one `accept` would agree to."""

    terms: list[str]
    crossings: dict[str, Crossing] = {}
    """Those that object, by criterion."""
    flaky: list[str] = []

    @property
    def in_words(self) -> list[str]:
        words = list(self.terms)
        weakened = named_tests(self.crossings.values()).weakened
        if weakened:
            words.append(f"{listed(weakened)} weakened")
        for name, crossing in self.crossings.items():
            if crossing.hollow:
                words.append(f"{name} hollow")
            if crossing.trouble:
                words.append(f"{name} without its crossed runs")
        return [*words, *(f"{name} flaky" for name in self.flaky)]


def pending(work: Work) -> Pending:
    found = Pending(awaiting_acceptance(work.ledger, work.config))
    found.terms += [damage.problem for damage in work.ledger.damage]
    if not (isinstance(work, PlannedWork) and work.state.frozen):
        return found
    assessment = assess(work)
    for row in assessment.rows:
        is_frozen = work.state.baselines.held(row.criterion.check_hash) is not None
        if row.crossing and row.crossing.objects and is_frozen:
            found.crossings[row.criterion.id] = row.crossing
    for blocker in assessment.blockers:
        if blocker.kind is BlockerKind.FLAKY:
            found.flaky = blocker.subjects
    return found


def accept(work: Work, reason: str) -> Pending:
    """Returns what was accepted."""
    if not reason.strip():
        raise BadInput("Accepting needs a reason. Pass --reason TEXT.")
    found = pending(work)
    if not found.in_words:
        return found
    damage = [each.key for each in work.ledger.damage]
    event = Accepted(reason, work.repo.person, gate_hash(work.repo, work.config), damage)
    if found.crossings and isinstance(work, PlannedWork):
        event.tests = keep_tests(work, work.change.base)
    if found.flaky:
        event.flaky = work.change.tree
    work.ledger.record(event)
    return found
