"""The tests of one run: by name, or by count where the runner gives no names."""

from collections import Counter
from enum import StrEnum, auto
from functools import cached_property

from msgspec import Struct


class Status(StrEnum):
    PASSED = auto()
    FAILED = auto()
    SKIPPED = auto()
    UNLOADED = auto()
    """A file or package that could not be imported or compiled."""


class Case(Struct, frozen=True, array_like=True, gc=False):
    """One test's result."""

    name: str
    status: Status
    place: str = ""
    """Its file from the repository's root; or its package; or nothing, if the runner is silent."""
    title: tuple[str, ...] = ()
    """Its classes or suites and its own name, as the source has them, without parameters."""
    failure: str = ""

    @property
    def is_red(self) -> bool:
        return self.status in (Status.FAILED, Status.UNLOADED)


class Roll(Struct, dict=True):
    runner: str
    passed: int
    failed: int
    cases: list[Case] = []

    @property
    def ran(self) -> int:
        return self.passed + self.failed

    @cached_property
    def passing(self) -> dict[str, Case]:
        return {case.name: case for case in self.cases if case.status is Status.PASSED}

    def having(self, status: Status) -> list[Case]:
        return [case for case in self.cases if case.status is status]


def roll_of(runner: str, cases: list[Case]) -> Roll:
    """Where a test ran twice, as in a retry, its last result stands."""
    latest = {case.name: case for case in cases}
    counts = Counter(case.status for case in latest.values())
    return Roll(runner, counts[Status.PASSED], counts[Status.FAILED], list(latest.values()))


def red_cases(roll: Roll | None) -> list[Case]:
    return [case for case in roll.cases if case.is_red] if roll else []


def unanswered(called: list[Case], earlier: Roll, later: Roll) -> list[Case]:
    """Those of the earlier run's tests that a later run of the same tests did not reach.

    An ID can hold a clock time or a value from the work. The tests being the same, a new name in
    the same place can only be an old test, so it answers for one.
    """
    reached = {case.name for case in later.cases if case.status is not Status.SKIPPED}
    known = {case.name for case in earlier.cases}
    renamed = Counter(case.place for case in later.passing.values() if case.name not in known)
    places = {case.place for case in later.cases}
    missing = []
    for case in called:
        if case.name in reached:
            continue
        if case.status is Status.UNLOADED:
            # Some runners name a file only when it fails to load.
            if not renamed[case.place] and (case.place in places or not renamed[""]):
                missing.append(case)
        elif renamed[case.place]:
            renamed[case.place] -= 1
        else:
            missing.append(case)
    return missing
