"""A run's roll, from the best source that there is."""

from pathlib import Path

from workbench.runners.counts import count_tests
from workbench.runners.junit import junit_roll
from workbench.runners.named_in_output import named_in_output
from workbench.runners.probes import logged_roll
from workbench.runners.roll import Roll


def read_roll(root: Path, command: str, output: str, log: Path, started: float) -> Roll | None:
    """None if no runner that we know reported, so that only the exit code can be read."""
    named = (
        logged_roll(log, root)
        or named_in_output(output, root)
        or junit_roll(root, command, started)
    )
    if named:
        return named
    count = count_tests(output)
    return Roll(count.runner, count.passed, count.failed) if count else None
