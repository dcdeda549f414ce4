"""A figure beside its peer or floor, and ways to take one."""

import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass


@dataclass
class Figure:
    what: str
    ours: float
    beside: str = ""
    theirs: float | None = None
    most: float | None = None
    """The target: a ratio where there is something beside it, else in `unit`."""
    unit: str = "s"
    aside: str = ""

    def __str__(self):
        def amount(value):
            if self.unit == "s":
                return f"{value * 1000:.1f} ms" if value < 0.1 else f"{value:.2f} s"
            return f"{value:.3g} {self.unit}".strip()

        if self.theirs is None:
            target = "" if self.most is None else f"≤ {amount(self.most)}"
            measured, cells = self.ours, [amount(self.ours), self.beside, ""]
        else:
            target = "" if self.most is None else f"≤ {self.most:g}×"
            measured = self.ours / self.theirs
            cells = [
                amount(self.ours),
                f"{self.beside}: {amount(self.theirs)}",
                f"{measured:.2g}×" if measured < 0.1 else f"{measured:.2f}×",
            ]
        cells[0] += self.aside
        missed = " **missed**" if self.most is not None and measured > self.most else ""
        return f"| {self.what} | {' | '.join(cells)} | {target}{missed} |"


# A child inherits its parent's peak memory, so a small process has to do the measuring.
_MEASURE = """\
import os, sys, time
started = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - started, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status))
"""


def run_once(command, cwd, stdin=b""):
    """Seconds and peak megabytes. A run that could not do its work is no measurement."""
    with tempfile.TemporaryFile() as given:
        given.write(stdin)
        given.seek(0)
        measuring = [sys.executable, "-S", "-c", _MEASURE, *command]
        done = subprocess.run(measuring, cwd=cwd, stdin=given, capture_output=True)
    seconds, megabytes, code = map(float, done.stdout.split())
    assert code in (0, 1), (command, done.stderr[-500:])
    return seconds, megabytes


def medians(*measures, runs=9):
    """Taken in turn, after one warm-up, so that a busy moment falls on all of them alike."""
    rounds = [[measure() for measure in measures] for _ in range(runs + 1)][1:]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def timer(command, cwd, stdin=b""):
    return lambda: run_once(command, cwd, stdin)[0]


WORKBENCH = ["workbench"]
IMPORT_JSON = ["python", "-c", "import json"]
