"""Which version of the tests each check is held to.

A refreeze never moves that: an agent may refreeze. Only a person's acceptance does.
"""

from msgspec import Struct

from workbench.domain.criteria import CheckResult
from workbench.domain.crossing import Crossing, KeptTests
from workbench.store.check_history import Run
from workbench.store.events import Accepted, Frozen, Ran


class Baseline(Struct, array_like=True):
    version: int
    run: str = ""
    result: CheckResult | None = None
    """The check's run on those tests. None if they are from before the check existed."""


class Held(Struct, array_like=True):
    """What one check is held to."""

    frozen: Baseline
    earlier: int
    """The version that all checks were held to when this one was frozen."""
    accepted: Baseline | None = None
    excused: list[str] = []
    """Tests that a person agreed need not run."""
    may_be_hollow: bool = False

    @property
    def latest(self) -> Baseline:
        return self.accepted or self.frozen


class AcceptedTests(Struct):
    """Weakened or hollow tests that a person accepted. They block nothing, and are still shown."""

    by: str
    reason: str
    code: str
    """The hash of the code at that moment."""
    crossings: dict[str, Crossing]
    """By criterion, as the person saw them."""


class Baselines(Struct):
    versions: list[KeptTests] = []
    general: int = 0
    """The version that a check is held to until it is frozen."""
    accepted: list[AcceptedTests] = []
    _held: dict[str, Held] = {}

    def held(self, check_hash: str) -> Held | None:
        return self._held.get(check_hash)

    def for_check(self, check_hash: str) -> list[Baseline]:
        held = self.held(check_hash)
        if held is None:
            return [Baseline(self.general)]
        if held.accepted or held.earlier == held.frozen.version:
            return [held.latest]
        return [held.frozen, Baseline(held.earlier)]

    @property
    def found_tests(self) -> list[str]:
        return [path for version in self.versions for path in version.found]

    def freeze(self, event: Frozen, ran: Ran | None) -> None:
        """`ran` is the run that allowed it. A version with no files is the base's own tests."""
        if event.retroactive and not self.versions:
            self.versions.append(KeptTests())
        self.versions.append(event.tests or KeptTests())
        if ran:
            for result in ran.results:
                baseline = Baseline(len(self.versions) - 1, ran.run, result)
                self._held.setdefault(result.check_hash, Held(baseline, self.general))

    def accept(self, event: Accepted, tests: KeptTests, runs: list[Run]) -> None:
        """`runs` are each check's latest on the code that was accepted."""
        self.versions.append(tests)
        self.general = len(self.versions) - 1
        crossings = {}
        for run in runs:
            held, crossing = self.held(run.result.check_hash), run.result.crossing
            is_settled = held and held.accepted and held.accepted.run == run.name
            if held and crossing and crossing.objects and not is_settled:
                held.accepted = Baseline(self.general, run.name, run.result)
                held.excused += [name for each in crossing.weakened for name in each.tests]
                held.may_be_hollow |= crossing.hollow or bool(crossing.trouble)
                crossings[run.result.id] = crossing
        self.accepted.append(AcceptedTests(event.by, event.reason, tests.code, crossings))
