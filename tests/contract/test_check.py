import os
import signal
import subprocess
import sys
import time

import pytest

from tests.support.project import COMMAND, GREETING, table
from tests.support.waiting import is_running, wait_for

LEAVES_A_CHILD = "sleep 60 & echo $! > ../child"


def child_of(project):
    file = project.root.parent / "child"
    return int(wait_for(lambda: file.exists() and file.read_text().strip()))


def test_a_timeout_ends_the_whole_group(project):
    project.write(".workbench/config.yaml", "timeout: 0.5\n")
    project.write("plan.md", table(("AC-1", "It ends", f"{LEAVES_A_CHILD}; wait")))
    assert project.run("verify", "--yes", "--json", code=1).by_id("outcome") == {"AC-1": "broken"}
    assert not is_running(child_of(project))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_an_interrupt_ends_the_whole_group_and_records_nothing(project, number, jobs):
    project.write("plan.md", table(("AC-1", "It ends", f"{LEAVES_A_CHILD}; wait")))
    process = subprocess.Popen([*COMMAND, "verify", "--yes", "--jobs", jobs], cwd=project.root)
    child = child_of(project)
    process.send_signal(number)
    assert process.wait(10) == 130
    assert not is_running(child)
    assert project.work().state.checks.latest is None


INTERRUPTED_AS_IT_STARTS = """
import signal, subprocess, time
from pathlib import Path

start = subprocess.Popen.__init__

def start_and_be_interrupted(self, argv, **options):
    start(self, argv, **options)
    if options.get("start_new_session"):
        while not Path("../child").exists() or not Path("../child").read_text():
            time.sleep(0.01)
        signal.raise_signal(signal.SIGTERM)

subprocess.Popen.__init__ = start_and_be_interrupted
from workbench.cli.main import main
main()
"""


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_an_interrupt_just_as_a_check_starts_ends_it_too(project, jobs):
    """With two jobs the signal reaches a thread that is not the main one."""
    project.write("plan.md", table(("AC-1", "It ends", f"{LEAVES_A_CHILD}; wait")))
    command = [sys.executable, "-P", "-c", INTERRUPTED_AS_IT_STARTS, "verify", "--yes"]
    assert (
        subprocess.run([*command, "--jobs", jobs], cwd=project.root, timeout=20).returncode == 130
    )
    wait_for(lambda: not is_running(child_of(project)), 5)


def test_awkward_checks_neither_hang_nor_crash(project):
    rows = [LEAVES_A_CHILD, "cat", r"printf '\xff\xfe ok'", "head -c 50000000 /dev/zero; echo ok"]
    project.write("plan.md", table(*((f"AC-{n}", "It ends", row) for n, row in enumerate(rows))))
    started = time.monotonic()
    project.run("verify", "--yes")
    assert time.monotonic() - started < 55, "it waited for the child"
    assert not is_running(child_of(project))
    assert sum(f.stat().st_size for f in project.root.glob(".workbench/**/*.json*")) < 30_000_000


def test_a_gigabyte_of_output_takes_little_memory(project):
    project.write(
        "plan.md", table(("AC-1", "It ends", "yes | head -c 1000000000; echo end", "end"))
    )
    limited = ["bash", "-c", 'ulimit -d 400000 && exec "$@"', "bash", *COMMAND, "verify", "--yes"]
    assert subprocess.run(limited, cwd=project.root, capture_output=True).returncode == 0


def test_checks_run_in_order_unless_told_otherwise(project):
    meet = "touch ../{0}; for i in $(seq 40); do test -e ../{1} && exit 0; sleep 0.05; done; exit 1"
    project.write(
        "plan.md", table(("A", "Meets", meet.format(1, 2)), ("B", "Meets", meet.format(2, 1)))
    )
    project.run("verify", "--yes", "--jobs", "2")
    (project.root.parent / "2").unlink()
    assert project.run("verify", "--json", code=1).by_id("outcome") == {"A": "fail", "B": "pass"}


def test_a_check_that_rewrites_code_voids_the_run(project):
    project.write("plan.md", table(("AC-1", "It formats", "echo more >> app.py")))
    assert project.run("verify", "--yes", "--json", code=1).json["rewrote"] == ["app.py"]
    assert project.run("assess", "--json", code=1).by_id("verdict") == {"AC-1": "unverified"}


def test_a_file_that_a_check_makes_is_not_code_until_someone_edits_it(project):
    project.freeze(("AC-1", "It greets", "date +%N > coverage.xml; grep hello app.py"))
    project.implement()
    project.run("assess")
    project.write("coverage.xml", "edited")
    assert project.run("assess", "--json", code=1).by_id("verdict") == {"AC-1": "stale"}


def test_passing_and_failing_on_the_same_code_is_flaky(project):
    project.write("plan.md", table(("AC-1", "It is there", "test -e ../flag")))
    project.run("verify", "--yes", code=1)
    project.write("../flag", "")
    project.run("verify")
    assert project.run("assess", "--json", code=1).by_id("flaky") == {"AC-1": True}


def test_secrets_reach_neither_the_ledger_nor_the_plan(project):
    os.environ["SERVICE_TOKEN"] = "s3cr3t-of-the-day"
    project.write("plan.md", table(("AC-1", "It signs in", "echo using $SERVICE_TOKEN", "using")))
    project.run("verify", "--yes", "--write")
    stored = project.read("plan.md") + project.read(".workbench/ledger/plan.md.jsonl")
    assert "s3cr3t" not in stored
    assert "[SERVICE_TOKEN]" in stored


def test_only_and_slice_choose_what_runs(project):
    project.write("app.py", GREETING)
    lines = "## Phase 1\n- AC-1 Greets · check: `grep hello app.py`\n"
    project.write(
        "plan.md", f"# Plan\n{lines}## Phase 2\n- AC-2 Waves · check: `grep wave app.py`\n"
    )
    assert project.run("verify", "--yes", "--slice", "1", "--json").by_id("outcome") == {
        "AC-1": "pass"
    }
    only = project.run("verify", "--yes", "--only", "AC-2", "--json", code=1)
    assert only.by_id("outcome") == {"AC-2": "fail"}
    assert "Choose from AC-1, AC-2" in project.run("verify", "--only", "AC-9", code=2).err


def test_a_manual_criterion_is_signed_for_this_code_only(project):
    project.freeze(("AC-1", "The greeting reads well"))
    project.run("assess", code=1)
    assert project.run("sign", "plan.md", "AC-1", "--json").by_id("verdict") == {"AC-1": "verified"}
    project.write("app.py", GREETING)
    assert project.run("assess", "--json", code=1).by_id("verdict") == {"AC-1": "stale"}


@pytest.mark.parametrize(
    ("evidence", "verdict"),
    [
        ("I checked", "unverified"),
        ("`grep hello app.py` → `all 9 passed`", "contradicted"),
        ("`echo hello` → `hello`", "unverified"),
        ('`grep hello app.py` → `return "hello " + name`', "verified"),
    ],
)
def test_a_claim_must_match_the_run(built, evidence, verdict):
    row = ("AC-1", "It greets by name", "grep hello app.py", "hello", "", "pass", evidence)
    built.write("plan.md", table(row))
    assert built.run("assess", "--json", code=None).by_id("verdict") == {"AC-1": verdict}
