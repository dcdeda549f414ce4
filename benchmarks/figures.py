"""A figure beside its peer or floor, and ways to take one."""

import os
import statistics
import subprocess
import tempfile
import time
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
            cells = [amount(self.ours), f"{self.beside}: {amount(self.theirs)}", f"{measured:.2f}×"]
        cells[0] += self.aside
        missed = " **missed**" if self.most is not None and measured > self.most else ""
        return f"| {self.what} | {' | '.join(cells)} | {target}{missed} |"


def run_once(command, cwd, stdin=b"", codes=(0, 1)):
    """Seconds and peak megabytes. A run that could not do its work is no measurement."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(stdin)
        given.seek(0)
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=cwd, stdin=given, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        assert process.returncode in codes, (command, errors.read()[-500:])
    return seconds, usage.ru_maxrss / 1024


def medians(*measures, runs=9):
    """Taken in turn, after one warm-up, so that a busy moment falls on all of them alike."""
    rounds = [[measure() for measure in measures] for _ in range(runs + 1)][1:]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def timer(command, cwd, stdin=b""):
    return lambda: run_once(command, cwd, stdin)[0]


WORKBENCH = ["workbench"]
IMPORT_JSON = ["python", "-c", "import json"]
