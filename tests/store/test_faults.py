"""Crashes, a full disk and a crowd of writers. Each child is forked, so no time goes on imports."""

import json
import os
import random
import resource
import signal
import sys
import time
from importlib import import_module

import pytest

from tests.support.project import GREETING, GREETS
from workbench.cli.root import COMMANDS, run
from workbench.git.repository import Repository
from workbench.judge.labelling import LabelSession
from workbench.judge.store import JudgeStore

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture
def busy(project):
    for section in COMMANDS.values():
        for module, _ in section.values():
            import_module(f"workbench.cli.{module}")
    project.relax_gate()
    project.freeze(GREETS, ("AC-2", "It looks right"), front="allow: [app.py]")
    project.implement(GREETING + "try:\n    greet(1)\nexcept:\n    pass\n")
    project.run("review")
    return project


def start(project, deed, most_bytes=None):
    """`deed` is a command's words, or a function."""
    if pid := os.fork():
        return pid
    try:
        os.chdir(project.root)
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115, PTH123
        if most_bytes:
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
        os._exit(deed() or 0 if callable(deed) else run(deed))
    finally:
        os._exit(99)


def finish(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def docket_of(project):
    return JudgeStore(Repository(project.root))


def pair_file(project, name):
    rows = (
        {"id": name + side, "task": "t", "a": "x", "b": "y", "human": side} for side in ("a", "")
    )
    return str(project.write(f"../{name}.jsonl", "\n".join(map(json.dumps, rows))))


def label(project, note):
    session = LabelSession(docket_of(project))
    session.note(session.current.pair, note)
    session.choose("b")


def writers(project, name):
    """Each writing command, and the file in which `name` must stand once it has succeeded."""
    ledger, results = ".workbench/ledger/plan.md.jsonl", ".workbench/judge/results.jsonl"
    finding = next(iter(project.work().state.findings))
    return [
        (["note", name], ledger),
        (["verify", "--write"], ""),
        (["falsify"], ""),
        (["sign", "AC-2", "--note", name], ledger),
        (["dismiss", finding, "--reason", name], ledger),
        (["confirm", finding, "--reason", name], ledger),
        (["continue"], ""),
        (["review"], ""),
        (["gate"], ""),
        (["close", "plan.md", "--reason", name], ledger),
        (["freeze", "plan.md", "--reason", name], ""),
        (["accept", "--reason", name], ""),
        (["revert"], ""),
        (["use", "plan.md"], ""),
        (["mv", "plan.md", "moved.md"], ""),
        (["draft", "--yes"], ""),
        (["init"], ""),
        (["install", "claude", "--scope", "user", "--yes"], ""),
        (["judge", "import", pair_file(project, name)], results),
        (lambda: label(project, name), results),
    ]


def assert_whole(project, acknowledged, frozen):
    work = project.work()
    assert work.contract == frozen and not work.ledger.damage and not docket_of(project).damage
    held = {
        ".workbench/ledger/plan.md.jsonl": repr(list(work.ledger.events)),
        ".workbench/judge/results.jsonl": repr(list(docket_of(project)._results.events)),
    }
    assert [name for name, place in acknowledged if name not in held[place]] == []


def test_kill_9_at_200_random_moments(busy):
    rng, frozen, acknowledged, killed, took = random.Random(9), busy.work().contract, [], 0, {}
    for number in range(2000):
        name = f"mark{number}x"
        deeds = writers(busy, name)
        deed, place = deeds[kind := number % len(deeds)]
        if deed == ["revert"]:
            busy.write("stray.txt", name)
        started, pid = time.monotonic(), start(busy, deed)
        if kind in took:
            # The writing comes last, so the later moments get more of the blows.
            time.sleep(took[kind] * rng.triangular(0, 1.2, 0.9))
            os.kill(pid, signal.SIGKILL)
        code = finish(pid)
        took.setdefault(kind, time.monotonic() - started)
        assert code in (0, 1, -9) or deed in (["review"], ["gate"]) or callable(deed), (deed, code)
        killed += code == -9
        acknowledged += [(name, place)] * bool(place and code == 0)
        if (busy.root / "moved.md").exists():
            for names in (("plan.md", "moved.md"), ("moved.md", "plan.md")):
                assert finish(start(busy, ["mv", *names])) == 0
        if deed == ["freeze", "plan.md", "--reason", name]:
            for words in (["falsify", "plan.md"], deed):
                assert finish(start(busy, words)) in (0, 1)
        assert_whole(busy, acknowledged, frozen)
        if killed == 200:
            break
    assert killed == 200 and len(acknowledged) > 5
    busy.run("verify", "plan.md")


def test_a_full_disk_loses_nothing_and_says_so(busy):
    """A limit on file size makes writes stop short and fail, as a full disk does."""
    rng, frozen, acknowledged, refused = random.Random(4), busy.work().contract, [], 0
    for number in range(40):
        name = f"mark{number}x"
        deed, place = writers(busy, name)[rng.choice([0, 1, 3, 4, 18])]
        size = busy.work().ledger.path.stat().st_size
        code = finish(start(busy, deed, rng.choice([50, size + rng.randint(1, 500)])))
        assert code in (0, 3), deed
        refused += code == 3
        acknowledged += [(name, place)] * bool(place and code == 0)
        assert_whole(busy, acknowledged, frozen)
    assert refused > 10 and acknowledged
    busy.run("verify", "--write")


def test_eight_processes_write_at_once(busy):
    def write(who):
        deeds = ([["note", f"{who}-{n}x"], ["judge", "import", files[who, n]]] for n in range(8))
        return max(run(deed) for some in (*deeds, [["verify", "--write"]]) for deed in some)

    files = {(who, n): pair_file(busy, f"{who}-{n}") for who in range(8) for n in range(8)}
    frozen = busy.work().contract
    assert [*map(finish, [start(busy, lambda who=who: write(who)) for who in range(8)])] == [0] * 8
    assert len(busy.work().state.notes) == len(docket_of(busy).labels) == 64
    chain = busy.work().ledger.chain
    assert [entry.prev for _, entry in chain[1:]] == [key for key, _ in chain[:-1]]
    assert_whole(busy, [], frozen)
