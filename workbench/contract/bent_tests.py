"""What recorded crossed runs mean for the contract. Runs nothing."""

from collections.abc import Mapping

from msgspec.structs import replace

from workbench.contract.kept_tests import kept_tree, tests_differ
from workbench.domain.blockers import Blocker, BlockerKind
from workbench.domain.criteria import CheckResult
from workbench.domain.crossing import Crossing, Weakening, named_tests, weakenings
from workbench.text import counted, listed, squeeze
from workbench.work.model import PlannedWork


def standing(work: PlannedWork, result: CheckResult, crossing: Crossing) -> Crossing:
    """Without its objections, if a person has accepted this very code."""
    baselines = work.state.baselines
    held = baselines.held(result.check_hash)
    if (
        held
        and held.accepted
        and baselines.versions[held.accepted.version].code == work.change.tree
    ):
        return replace(crossing, weakened=[], hollow=False, hollow_excerpts=[], trouble="")
    return crossing


class OwedCrossings:
    def __init__(self, work: PlannedWork) -> None:
        self._work = work
        self._differ: dict[int, bool] = {}

    def include(self, result: CheckResult) -> bool:
        """Whether a pass on today's code has yet to be held to the tests that bind it."""
        baselines = self._work.state.baselines
        for baseline in baselines.for_check(result.check_hash):
            is_crossed = result.crossing is not None and result.crossing.versions > baseline.version
            if is_crossed or baselines.versions[baseline.version].code == self._work.change.tree:
                continue
            if (baseline.result and baseline.result.runner) or self._tests_differ(baseline.version):
                return True
        return False

    def _tests_differ(self, version: int) -> bool:
        if version not in self._differ:
            kept = self._work.state.baselines.versions[version]
            self._differ[version] = tests_differ(self._work, kept_tree(self._work, kept))
        return self._differ[version]


def bent_tests(crossings: Mapping[str, Crossing]) -> list[Blocker]:
    """By criterion. These are the agent's to undo, unless a person accepts them."""
    blockers = []
    weakened = weakenings(crossings.values())
    if weakened:
        names = named_tests(crossings.values()).weakened
        blocker = Blocker(
            BlockerKind.WEAKENED,
            names,
            f"Weakened: {listed(names, 3)}.",
            stage="Assess",
            todo=f"pass {counted(len(names), 'weakened test')} as frozen, or have a person accept",
            arguments=["verify"],
            details=[_in_one_line(each) for each in weakened],
        )
        blockers.append(blocker)
    hollow = [name for name, crossing in crossings.items() if crossing.hollow]
    if hollow:
        blocker = Blocker(
            BlockerKind.HOLLOW,
            hollow,
            f"Hollow: {listed(hollow)} also passes at the base, without the work.",
            stage="Assess",
            todo=f"give {listed(hollow)} a test that needs the work, or have a person accept",
            arguments=["verify"],
        )
        blockers.append(blocker)
    for name, crossing in crossings.items():
        if crossing.trouble:
            todo = f"make {name} run in a scratch copy, then verify"
            kind = BlockerKind.COPY_FAILED
            blockers.append(Blocker(kind, [name], crossing.trouble, "Assess", todo, ["verify"]))
    return blockers


def _in_one_line(weakening: Weakening) -> str:
    heading = f"{listed(weakening.tests, 2)} {weakening.what_happened}"
    return f"{heading}: {squeeze(weakening.failure)}" if weakening.failure else heading
