"""How many tests a runner says that it ran."""

from msgspec import Struct

from workbench.runners.summaries import FALLBACKS, RUNNERS, Runner, find_line, plain_parts


class Count(Struct, frozen=True):
    runner: str
    """If several reported, the one that ran the most tests."""
    passed: int
    failed: int
    """Tests that ran and did not pass. A skipped test is in neither figure."""


def count_tests(output: str) -> Count | None:
    """Summed over every summary in the output. None if no known runner gave one."""
    counts: list[Count] = []
    for part in plain_parts(output):
        counted: set[str] = set()
        for runner in RUNNERS + FALLBACKS:
            count = _count(runner, part) if counted.isdisjoint(runner.repeats) else None
            if count is not None:
                counts.append(count)
                counted.add(runner.name)
    if not counts:
        return None
    busiest = max(counts, key=lambda count: count.passed + count.failed)
    passed = sum(count.passed for count in counts)
    return Count(busiest.runner, passed, sum(count.failed for count in counts))


def _count(runner: Runner, output: str) -> Count | None:
    if runner.tallies is None or not runner.may_have_written(output):
        return None
    tallies = runner.tallies(output)
    if not tallies and not _says_that_none_ran(runner, output):
        return None
    passed = sum(tally.passed for tally in tallies)
    return Count(runner.name, passed, sum(tally.failed for tally in tallies))


def _says_that_none_ran(runner: Runner, output: str) -> bool:
    # A build error does not say so: `cargo build` prints the same, and is no run of tests.
    return any(find_line(sign, output) for outcome, sign in runner.signs if outcome == "vacuous")
