"""The screen in tmux. Times are taken in control mode, as tmux relays the program's output."""

import os
import re
import select
import shlex
import shutil
import statistics
import subprocess
import time
from functools import partial
from unittest import mock

from benchmarks.figures import WORKBENCH, Figure, medians
from tests.support.project import GREETING, Project
from tests.support.server import Reply, Server, submit
from tests.support.terminal import Terminal

FRAME = 1 / 60
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Zebra")
Empty().run()
"""


class Watched(Terminal):
    def __init__(self, cwd):
        super().__init__(["cat"], cwd)
        self.client = subprocess.Popen(
            ["tmux", "-S", self.socket, "-C", "attach"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.drain(0.1)

    def drain(self, seconds):
        end = time.perf_counter() + seconds
        while select.select([self.client.stdout], [], [], max(end - time.perf_counter(), 0))[0]:
            self.client.stdout.read(1 << 20)

    def time(self, order, pattern):
        """Seconds from a tmux command until the output matches."""
        started = time.perf_counter()
        seen = b""
        self.client.stdin.write(order.encode() + b"\n")
        while not re.search(pattern.encode(), seen):
            assert select.select([self.client.stdout], [], [], 180)[0], self.screen
            assert time.perf_counter() - started < 60, self.screen
            seen = seen[-4000:] + self.client.stdout.read(1 << 20)
        return time.perf_counter() - started

    def start(self, command, pattern):
        return self.time(f"respawn-pane -k {shlex.quote('exec ' + shlex.join(command))}", pattern)

    def walk(self, steps, first):
        """Each row holds its own number, so a frame counts only if it shows that key's result."""
        times = []
        for number in range(first + 1, first + 1 + steps):
            times.append(self.time("send-keys j", rf"▌(?:[^▌](?!mark))*.mark{number}x"))
            self.drain(0.03)
        return times

    @property
    def megabytes(self):
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])) / 1024


def spec(lines):
    block = (
        "### Requirement: Rule {0}\n\nThe system SHALL keep **rule {0}** for `every` Zebra.\n\n"
        "#### Scenario: Case {0}\n\n- **WHEN** input {0} arrives\n- **THEN** it is stored\n\n\n"
    )
    head = "# Big\n\n## Purpose\n\nZebra keeps its rules, one after another.\n\n## Requirements\n\n"
    return head + "".join(block.format(number) for number in range(lines // 10))


def measure(folder):
    yield from _starts(Project.create(folder / "starts"))
    yield from _keys(folder)
    yield from _under_load(Project.create(folder / "load"))


def _starts(project):
    path = "openspec/specs/big/spec.md"
    project.write("../empty.py", EMPTY_APP)
    project.write("openspec/changes/archive/.keep", "")

    def until_shown(command):
        with Watched(project.root) as terminal:
            return terminal.start(command, "Zebra")

    def peer():
        with Watched(project.root) as terminal:
            listed = terminal.start(["openspec-ui"], "big")
            return listed + terminal.time("send-keys Down Enter", "Zebra")

    for lines in (500, 2_000, 20_000):
        project.write(path, spec(lines))
        what = f"Plan on screen, {lines:,} lines"
        ours, floor = medians(
            lambda: until_shown([*WORKBENCH, path]),
            lambda: until_shown(["python", "../empty.py"]),
        )
        yield Figure(what, ours, "an empty Textual app", floor, 1.5)
        if shutil.which("openspec-ui"):
            [theirs] = medians(peer, runs=3 if lines < 10_000 else 1)
            yield Figure(what, ours, "openspec-ui", theirs, 0.25)


def _with_diff(project, lines, *rows):
    project.freeze(*rows)
    project.write("app.py", GREETING)
    for start in range(0, lines, 500):
        text = "".join(f"mark{n}x = compute({n}, 'text')\n" for n in range(start, start + 500))
        project.write(f"a/part{start:06}.py", text)


def _seconds_to_open_diff(project):
    with Watched(project.root) as terminal:
        terminal.start([*WORKBENCH, "plan.md"], "Next")
        return terminal.time("send-keys d", "mark1x")


def _keys(folder):
    median = {}
    for lines in (500, 50_000):
        project = Project.create(folder / f"keys{lines}")
        _with_diff(project, lines)
        [opening] = medians(partial(_seconds_to_open_diff, project))
        with Watched(project.root) as terminal:
            terminal.start([*WORKBENCH, "plan.md"], "Next")
            terminal.time("send-keys d", "mark1x")
            terminal.drain(1)
            median[lines] = statistics.median(terminal.walk(150, -1))
            yield Figure(f"Diff opens, {lines:,} lines", opening)
            yield Figure(f"Cursor key, median, {lines:,}-line diff", median[lines], most=FRAME)
            yield Figure(f"Memory, {lines:,}-line diff", terminal.megabytes, most=150, unit="MB")
    yield Figure("Cursor key, 50,000 lines", median[50_000], "500 lines", median[500], 1.5)


def _under_load(project):
    noisy = "for i in $(seq 200); do seq -f row%g 500; sleep 0.06; done; false"
    _with_diff(project, 500, ("AC-1", "It prints", f"test -e a && {{ {noisy}; }}"))
    server = Server()
    reading = Reply([("read_file", {"path": "app.py"})], "Thinking. " * 50, seconds=0.6)
    server.script = lambda seen: reading if seen.turn < 28 else submit(seen)
    with mock.patch.dict(os.environ, server.environment), Watched(project.root) as terminal:
        terminal.start([*WORKBENCH, "plan.md"], "Next")
        terminal.time("send-keys 5 r", "Will use")
        terminal.time("send-keys j j j j Space", "3 reviewers")
        terminal.time("send-keys Enter", "reading app.py")
        terminal.time("send-keys 4 r", "row499")
        terminal.time("send-keys d", "mark1x")
        times = terminal.walk(120, -1)
        assert terminal.screen.count("◐") >= 4, f"the load ended early:\n{terminal.screen}"
        what = "Cursor key, 95th percentile, beside three reviewers and 100,000 lines of output"
        yield Figure(what, statistics.quantiles(times, n=20)[-1], most=3 * FRAME)
        yield Figure("Memory under that load", terminal.megabytes, most=150, unit="MB")
    server.close()
