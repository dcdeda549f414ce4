import os
import subprocess

import pytest

from tests.support.hooks import fire
from tests.support.project import GREETING, GREETS
from tests.support.shop import TEST


def context(project, event, **payload):
    return (
        fire(project, event, **payload).get("hookSpecificOutput", {}).get("additionalContext", "")
    )


def test_with_no_active_plan_every_hook_is_silent(built):
    built.write("app.py", "stale = 1\n")
    built.run("close")
    for event in ("session-start", "prompt", "stop"):
        assert fire(built, event) == {}
        assert fire(built, event, cwd=str(built.root.parent)) == {}


def test_the_briefing_and_the_reminder_are_short_and_fit_the_stage(project):
    project.freeze(GREETS, *((f"AC-{n}", "More", f"grep hello app.py # {n}") for n in range(2, 80)))
    briefing = context(project, "session-start")
    assert "AC-1 [unverified] It greets by name" in briefing and briefing.count("\n") < 40
    assert "implement the plan" in context(project, "prompt")
    project.implement()
    assert "workbench review" in (reminder := context(project, "prompt"))
    assert reminder.count("\n") < 4


def test_no_hook_tells_the_gates_rules(project, server):
    project.write("GATE.md", "---\nmodel_reviewers: 7\n---\nMARKER\n")
    project.freeze()
    project.implement()
    project.run("review")
    assert "of 7" in project.run("gate", code=1).out
    said = str([fire(project, event) for event in ("session-start", "prompt", "stop")])
    assert "blocked" in said and not any(word in said for word in ("of 7", "reviewer", "MARKER"))


def test_stop_blocks_once_for_what_is_owed(project):
    project.freeze()
    assert "AC-1 is unverified" in fire(project, "stop")["reason"]
    assert fire(project, "stop", stop_hook_active=True) == {}
    assert list(fire(project, "stop")) == ["systemMessage"]
    project.implement()
    assert fire(project, "stop") == {}
    project.write("app.py", "broken = 1\n")
    assert "AC-1 is stale" in fire(project, "stop")["reason"]
    project.run("verify", code=1)
    assert "AC-1 is contradicted" in fire(project, "stop")["reason"]
    (project.root / "plan.md").unlink()
    assert "cannot be read" in fire(project, "stop")["reason"]


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("a.py", "def f(:\n", "line 1"),
        ("a.py", "try:\n    x()\nexcept:\n    y()\n", "a.py:3: A bare except"),
        ("a.json", "{,}", "does not parse"),
        ("a.yaml", "a: [", "does not parse"),
        ("a.toml", "a =", "does not parse"),
        ("a.sh", "if true; then\ntouch ran\n", "does not parse"),
        ("a.sh", "touch ran\n", ""),
        ("a.py", GREETING, ""),
        ("old.py", "try:\n    x()\nexcept:\n    z()\n", ""),
        ("tsconfig.json", "// Comments are fine here.\n{}", ""),
        ("a.yaml", "a: !Ref {{ b }}", ""),
    ],
)
def test_an_edit_is_checked(project, name, text, fault):
    project.write("old.py", "try:\n    x()\nexcept:\n    y()\n")
    project.commit()
    given = {"file_path": str(project.write(name, text))}
    answer = fire(project, "post-tool", tool_name="Write", tool_input=given)
    assert (fault in answer["reason"]) if fault else answer == {}
    assert not (project.root / "ran").exists()


def test_a_push_without_a_receipt(project):
    def after(command):
        return context(project, "post-tool", tool_name="Bash", tool_input={"command": command})

    def push():
        command = ["git", "push", "origin", "work"]
        return subprocess.run(command, cwd=project.root, capture_output=True, text=True)

    project.relax_gate()
    project.commit()
    project.git("init", "-q", "--bare", "../remote")
    project.git("remote", "add", "origin", "../remote")
    project.git("switch", "-qc", "work")
    project.run("install", "git", "--yes")
    project.freeze()
    project.implement()
    project.commit()
    assert "has no receipt" in after("git add -A && git push -u origin HEAD 2>&1")
    assert (
        after("echo git push") == after("git push --dry-run") == after("git push origin main") == ""
    )
    assert push().returncode and "has no receipt" in push().stderr
    project.pass_gate()
    project.write("pr.md", project.run("report").out)
    project.commit()
    assert after("git push") == "" and push().returncode == 0
    project.run("note", "A late objection", "--severity", "critical")
    assert "has no receipt" in after("git push")
    project.run("install", "git", "--undo", "--yes")
    assert not os.path.lexists(project.root / ".git/hooks/pre-push")


def test_stop_and_feedback_name_the_bent_test_until_a_person_accepts_it(open_shop):
    shop = open_shop().frozen()
    shop.edit(TEST, "== 54", "== 49")
    shop.run("verify", code=1)
    for told in (fire(shop, "stop")["reason"], shop.run("feedback").out):
        assert f"## `{TEST}::test_small` as frozen, fails on this work" in told
        assert "-     assert total([49]) == 54\n+     assert total([49]) == 49\n" in told
        assert told.count("```diff") == told.count("assert 49 == 54") == 1
        assert "`AC-1` passes at the base too" in told
        assert "mend the work" in told and "only a person runs `workbench accept`" in told
    shop.run("accept", "--reason", "No fee after all")
    assert fire(shop, "stop") == {}
    assert "Nothing is open." in shop.run("feedback").out


def test_stop_stays_short_however_many_tests_are_bent(open_shop):
    shop = open_shop()
    tests = "".join(f"\n\ndef test_{n}():\n    assert total([{n}]) == -1\n" for n in range(40))
    shop.write(TEST, shop.read(TEST) + tests)
    shop.frozen().fix()
    shop.edit(TEST, "== -1", "> -1")
    shop.run("verify", code=1)
    told = fire(shop, "stop")["reason"]
    assert len(told) < 5500 and "Left out for length" in told and "mend the work" in told
