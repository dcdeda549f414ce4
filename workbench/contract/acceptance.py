"""A person agrees to what an agent may not settle: looser terms, bent tests, a flaky check."""

from msgspec import Struct

from workbench.contract.assess import assess
from workbench.contract.kept_tests import keep_tests
from workbench.contract.sign_off import awaiting_acceptance
from workbench.domain.blockers import BlockerKind
from workbench.domain.crossing import Crossing, named_tests
from workbench.errors import BadInput, Refused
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
    unfrozen: list[str] = []
    """Criteria whose tests cannot be accepted before their new check is frozen."""
    code: str = ""
    """The hash of the code, where checks are concerned."""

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

    @property
    def why_nothing(self) -> str:
        if self.unfrozen:
            return f"Refreeze {listed(self.unfrozen)} first, with `workbench freeze --reason TEXT`."
        return "Nothing awaits acceptance."

    @property
    def concerns_checks(self) -> bool:
        return bool(self.crossings or self.flaky)


def pending(work: Work) -> Pending:
    found = Pending(awaiting_acceptance(work.ledger, work.config))
    found.terms += [damage.problem for damage in work.ledger.damage]
    if not (isinstance(work, PlannedWork) and work.state.frozen):
        return found
    assessment = assess(work)
    for row in assessment.rows:
        is_frozen = work.state.baselines.held(row.criterion.check_hash) is not None
        if row.crossing and row.crossing.objects:
            if is_frozen:
                found.crossings[row.criterion.id] = row.crossing
            else:
                found.unfrozen.append(row.criterion.id)
    for blocker in assessment.blockers:
        if blocker.kind is BlockerKind.FLAKY:
            found.flaky = blocker.subjects
    if found.concerns_checks:
        found.code = work.change.tree
    return found


def accept(work: Work, reason: str, shown: Pending) -> None:
    """`shown` is what the person read. An agent may have gone on working since."""
    if not reason.strip():
        raise BadInput("Accepting needs a reason. Pass --reason TEXT.")
    found = pending(work)
    if found != shown:
        raise Refused("Nothing was accepted: the work changed meanwhile. Look again.")
    if not found.in_words:
        return
    damage = [each.key for each in work.ledger.damage]
    event = Accepted(reason, work.repo.person, gate_hash(work.repo, work.config), damage)
    if found.crossings and isinstance(work, PlannedWork):
        event.tests = keep_tests(work, work.change.base)
    if found.flaky:
        event.flaky = work.change.tree
    work.ledger.record(event)
