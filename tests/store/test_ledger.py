import os
import shutil
from pathlib import Path
from typing import get_args

import pytest

from tests.support.project import GREETING, table
from workbench.domain.criteria import CheckResult
from workbench.git.repository import Repository
from workbench.judge.store import JudgeStore
from workbench.store.check_history import REMEMBERED_TREES
from workbench.store.events import AnyEvent, Noted, Ran

LEDGER = ".workbench/ledger/plan.md.jsonl"
VERSION_1 = Path(__file__).parents[1] / "data" / "format-1"


def notes(project):
    return sorted(note.text for note in project.work().state.notes.values())


@pytest.mark.parametrize("wipe", ["reset --hard", "clean -fd", "clean -fdx", "stash -u"])
def test_git_cannot_wipe_an_event(project, wipe):
    project.write("plan.md", table())
    project.commit()
    project.run("note", "one", "--plan", "plan.md")
    if wipe == "reset --hard":
        project.commit()
    project.run("note", "two")
    project.git(*wipe.split())
    assert notes(project) == ["one", "two"]
    project.run("note", "three")
    assert project.read(LEDGER).count("\n") == 3


def test_two_branches_merge_with_git(built):
    built.commit()
    for name in ("left", "right"):
        built.git("switch", "-qc", name, "main")
        built.run("note", name, "--plan", "plan.md")
        built.run("verify", "plan.md")
        built.commit()
    assert notes(built) == ["right"]
    built.git("merge", "left")
    built.git("clone", "-q", ".", "../clone")
    built.root = built.root.with_name("clone")
    assert notes(built) == ["left", "right"]
    built.run("assess", "plan.md")


def test_a_newer_format_is_refused_and_left_alone(built):
    newer = built.read(LEDGER) + '{"hash":"' + "0" * 64 + '","v":2,"what":"ever"}\n'
    built.write(LEDGER, newer)
    assert "format 2" in built.run("note", "hello", code=2).err
    assert built.read(LEDGER) == newer


def test_what_format_1_stored_opens_whole(project):
    """The fixture was written by the first release. Never write it anew."""
    project.write("plan.md", (VERSION_1 / "plan.md").read_bytes())
    project.write(LEDGER, (VERSION_1 / "ledger.jsonl").read_bytes())
    shutil.copytree(VERSION_1 / "judge", project.root / ".workbench/judge")
    work = project.work()
    assert len({type(event) for event in work.ledger.events}) == 18 <= len(get_args(AnyEvent))
    assert work.state.events == project.read(LEDGER).count("\n") and not work.ledger.damage
    assert notes(project) == ["Say which language"]
    assert [each.finding.status for each in work.state.findings.values()] == ["dismissed"]
    assert project.run("status", "plan.md", "--json").json["frozen"] == work.state.frozen.hash
    assert "dismissed by tester" in project.run("log", "plan.md").out
    store = JudgeStore(Repository(project.root))
    assert (len(store.pairs), len(store.labels), len(store.contests)) == (1, 1, 1)


def test_a_checkpoint_says_what_the_ledger_says(built):
    built.work().ledger.extend([Noted(f"N-{n % 9}", "x" * 999, "minor", "me") for n in range(600)])
    built.run("note", "after the checkpoint")
    built.run("review")
    [checkpoint] = (built.root / ".git/workbench/checkpoints").iterdir()
    quick = built.work()
    assert quick.ledger._lines == []
    checkpoint.write_bytes(b"\xc1 not a checkpoint")
    assert built.work().state == quick.state
    built.write(LEDGER, built.read(LEDGER).replace("xxx", "xyx", 1))
    assert "does not match its hash" in built.run("assess", code=1).out


def test_a_forgotten_pass_is_stale_and_never_outlives_its_failure(built):
    work = built.work()
    failed = CheckResult("AC-1", work.criteria[0].check_hash, "fail", 1, "", 0)
    work.ledger.record(Ran("verify", "again", work.change.tree, "", [failed]))
    for number in range(REMEMBERED_TREES + 1):
        work.ledger.record(Ran("verify", str(number), str(number), "", [failed]))
        assert built.run("assess", "--json", code=1).by_id("verdict")["AC-1"] != "verified"
    built.implement(GREETING)
    built.run("assess")


def test_what_a_person_types_or_selects_keeps_no_secret(built):
    os.environ["DEPLOY_TOKEN"] = secret = "hunter2-hunter2"
    built.write("app.py", f"# {secret}\n{GREETING}")
    built.run("note", f"Remove {secret}", "--on", "app.py:1")
    built.run("note", "Beside it", "--on", "app.py:2")
    built.run("close", "--reason", secret)
    assert secret not in built.read(LEDGER) and "[DEPLOY_TOKEN]" in built.read(LEDGER)
