"""The weakened and hollow tests that a person accepted. They block nothing, and are still shown."""

from msgspec import Struct

from workbench.domain.crossing import Crossing
from workbench.store.events import Accepted
from workbench.store.ledger import Ledger
from workbench.store.state import State


class AcceptedTests(Struct):
    by: str
    reason: str
    code: str
    """The hash of the code at that moment."""
    crossings: dict[str, Crossing]
    """By criterion, as the person saw them."""


def accepted_tests(ledger: Ledger) -> list[AcceptedTests]:
    """Oldest first. The state keeps only each check's latest, so this adds the events up again."""
    if not any(acceptance.tests for acceptance in ledger.state.acceptances):
        return []
    state = State()
    found = []
    settled: set[tuple[str, str]] = set()
    for key, entry in ledger.chain:
        state.apply(key, entry)
        event = entry.event
        if not (isinstance(event, Accepted) and event.tests):
            continue
        crossings = {}
        for run in state.checks.latest_on(event.tests.code):
            result = run.result
            held = state.baselines.held(result.check_hash)
            is_accepted = held and held.accepted and held.accepted.run == run.name
            if is_accepted and result.crossing and (run.name, result.id) not in settled:
                settled.add((run.name, result.id))
                crossings[result.id] = result.crossing
        found.append(AcceptedTests(event.by, event.reason, event.tests.code, crossings))
    return found
