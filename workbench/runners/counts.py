"""How many tests a runner says that it ran."""

from msgspec import Struct


class Count(Struct, frozen=True):
    runner: str
    passed: int
    failed: int
    """Tests that ran and did not pass. A skipped test is in neither figure."""


def count_tests(output: str) -> Count | None:
    """Summed over every summary in the output. None if no known runner gave one."""
    return None
