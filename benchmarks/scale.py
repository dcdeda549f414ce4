"""Every command, at the usual size and at ten times that."""

import json
import statistics

from benchmarks.figures import WORKBENCH, Figure, medians, run_once, timer
from tests.support.project import Project, table
from workbench.domain.criteria import CheckResult
from workbench.store.events import Noted, Ran

USUAL = {"criteria": 100, "events": 10_000, "files": 10_000, "lines": 5_000}
ONCE = ("falsify --yes", "freeze")
AFTER_THE_WORK = (
    *("show", "lint", "draft", "verify --write", "assess", "status", "list", "log", "decide"),
    *("sign M-1", "accept --reason fine", "revert", "note remark", "scan", "rules", "lenses"),
    *("review --dry-run --reviewer anthropic", "review", "continue", "findings", "feedback"),
    *("gate", "report", "report --format html", "doctor", "judge stats", "use plan.md"),
    *("hook session-start", "hook prompt", "hook pre-tool", "hook post-tool", "hook stop"),
)
AFTER_THE_COMMIT = ("sweep --since 2001-01-01", "ci --yes")
LAST = ("mv plan.md moved.md", "close moved.md")
PAYLOAD = json.dumps({"tool_name": "Write", "tool_input": {"file_path": "src/0/0.py"}}).encode()


def measure(folder):
    usual = _walk(Project.create(folder / "usual"), **USUAL)
    large = _walk(Project.create(folder / "large"), **{k: 10 * n for k, n in USUAL.items()})
    status, git = large.pop("beside git")
    yield Figure("`status`, large", status, "twice `git status` and 0.3 s", 2 * git + 0.3, 1)
    for command, (seconds, memory) in large.items():
        beside, aside = f"usual ({usual[command][1]:.0f} MB)", f", {memory:.0f} MB"
        yield Figure(f"`{command}`, large", seconds, beside, usual[command][0], 10, aside=aside)


def _walk(project, criteria, events, files, lines):
    found = {}

    def take(commands, runs):
        for command in commands:
            words = [*WORKBENCH, *command.split()]
            taken = [run_once(words, project.root, PAYLOAD) for _ in range(runs)]
            found[command] = tuple(map(statistics.median, zip(*taken, strict=True)))

    for number in range(files):
        project.write(f"src/{number // 100}/{number % 100}.py", f"value = {number}\n")
    project.write(".workbench/config.yaml", "elevated: [billing/]\n")
    project.relax_gate()
    project.git("config", "gc.auto", "0")
    project.commit()
    project.git("repack", "-adq")
    project.git("switch", "-qc", "work")
    rows = [(f"AC-{n}", f"Step {n} exists", f"test -e done # {n}") for n in range(criteria - 1)]
    project.write("plan.md", table(*rows, ("M-1", "It looks right"), front="allow: [src/**, done]"))
    project.work().ledger.extend(list(map(_event, range(events))), "work")
    take(ONCE, 1)
    project.write("done", "")
    for number in range(lines // 100):
        project.write(
            f"src/0/new{number}.py", "".join(f"n{number}_{n} = {n}\n" for n in range(100))
        )
    take(AFTER_THE_WORK, 3)
    commands = ([*WORKBENCH, "status"], ["git", "status"])
    found["beside git"] = medians(*(timer(command, project.root) for command in commands), runs=15)
    project.commit()
    take(AFTER_THE_COMMIT, 3)
    take(LAST, 1)
    return found


def _event(number):
    """A long history: runs of single checks on earlier code, and notes that were edited."""
    if number % 4 == 0:
        return Noted(f"N-{number % 200:04x}", f"Remark {number}", "minor", "tester", "plan.md")
    result = CheckResult(f"AC-{number % 99}", f"{number % 99:016x}", "fail", 1, "1 failed", 0.1)
    return Ran("verify", f"{number:016x}", f"{number:040x}", "0" * 64, [result])
