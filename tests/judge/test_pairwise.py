import json
import os
import re
from pathlib import Path

import pytest

from tests.support.project import GREETING
from tests.support.server import Reply
from tests.support.shop import BIG, CART, FIXED, IMPORT, PYTHON, SMALL, TEST


def answer(winner):
    submission = {"winner": winner, "confidence": 0.9, "reasons": "It reads better."}
    return Reply([("submit_verdict", submission)])


def prefers(word):
    def script(seen):
        first = re.search(r"<first-.*</first-", seen.text)[0]
        return answer("first" if word in first else "second")

    return script


@pytest.fixture
def rivals(project):
    project.write(".workbench/GATE.md", "---\nmax: {major: 7}\n---\nThe hidden marker sentence.\n")
    project.freeze()
    project.commit()
    for branch, code in (
        ("turbo-plan", GREETING + "# tidy, by turbo-plan\n"),
        ("slowpoke", GREETING),
    ):
        project.git("switch", "-qc", branch, "main")
        project.write("app.py", code + "# Written by Ada Quill with claude-opus-5-6\n")
        project.write("notes.md", project.read(".workbench/GATE.md"))
        project.git("add", "-A")
        project.git("commit", "-qm", "A telling message", "--author", "Ada Quill <ada@x.invalid>")
    project.git("switch", "-q", "main")
    return project


def test_two_refs_are_judged_blind_in_both_orders_and_go_stale(rivals, server):
    server.script = prefers("tidy")
    found = rivals.run("judge", "run", "plan.md", "slowpoke", "turbo-plan", "--json").json
    assert (found["a_first"], found["b_first"], found["winner"]) == ("b", "b", "b")
    assert found["b"]["commit"] == rivals.git("rev-parse", "turbo-plan")
    assert len(server.requests) == 2 and "AC-1 pass" in server.everything
    for secret in (
        "turbo",
        "slowpoke",
        "Quill",
        "by anon with claude",
        "telling",
        "marker",
        "GATE",
    ):
        assert secret not in server.everything
    again = rivals.run("judge", "run", "turbo-plan", "slowpoke", "--json").json
    assert (again["winner"], len(server.requests)) == ("a", 2)
    assert "stale" not in rivals.run("judge", "list").out
    rivals.git("branch", "-f", "slowpoke", "main")
    assert rivals.run("judge", "list", "--json").json["decisions"][0]["stale"]


def test_a_side_that_fails_the_contract_cannot_win(rivals, server):
    server.script = prefers("AC-1 fail")
    found = rivals.run("judge", "run", "main", "slowpoke", "--json").json
    assert (found["a_first"], found["b_first"], found["winner"]) == ("a", "a", "b")


def write_pairs(project, count):
    rows = ({"id": n, "task": f"Task {n}.", "a": "good", "b": "bad"} for n in range(count))
    project.write("pairs.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    return "judge", "run", "--pairs", "pairs.jsonl", "--json"


def only_judge(project):
    [found] = project.run("judge", "stats", "--json").json["judges"].values()
    return found


def test_a_judge_that_always_picks_the_first_decides_nothing(project, server):
    server.script = lambda seen: answer("first")
    project.run(*write_pairs(project, 12))
    found = only_judge(project)
    assert (found["always_first"], found["decided"], found["trusted"]) == (12, 0, False)
    assert "position-biased towards the first" in project.run("judge", "stats").out


@pytest.mark.parametrize("reply", [Reply(text="The first."), answer("both"), Reply(stop="refusal")])
def test_an_unreadable_reply_is_missing(project, server, reply):
    server.script = lambda seen: reply
    project.run(*write_pairs(project, 1), code=3)
    found = only_judge(project)
    assert (found["missing"], found["decided"], found["always_first"]) == (1, 0, 0)


def test_a_run_resumes_and_another_prompt_is_another_judge(project, server):
    command = write_pairs(project, 5)

    def fails_on_one_pair(seen):
        if "Task 3." in seen.text:
            return Reply(status=400)
        return prefers("good")(seen)

    server.script = fails_on_one_pair
    assert "1 pair not judged" in project.run(*command, code=3).err
    assert only_judge(project)["missing"] == 0
    server.script = prefers("good")
    server.requests = []
    assert project.run(*command).json["decided"] == 5
    assert len(server.requests) == 2
    project.write("mine.txt", "Prefer the shorter.")
    project.run(*command, "--prompt", "mine.txt")
    assert len(project.run("judge", "stats", "--json").json["judges"]) == 2


STRATEGIES = """\
strategies:
  careful:
    prompt: Take care.
    command: |
      test ! -e .workbench/GATE.md && test -e prepared && grep -q 'Take care' &&
      touch ../a-began && until test -e ../b-began; do sleep 0.05; done &&
      echo 'hello # tidy' > app.py
    timeout: 20
  hasty:
    command: |
      touch ../b-began; until test -e ../a-began; do sleep 0.05; done
      echo "$WORKBENCH_MODEL" > app.py
    model: hello there
    timeout: 20
"""


def test_compete_from_strategies_to_a_promoted_lesson(project, server, configure):
    project.write(".workbench/GATE.md", "A bar.\n")
    project.write(".workbench/config.yaml", "setup: touch prepared\n")
    project.commit()
    project.freeze()
    configure(STRATEGIES)
    server.script = prefers("tidy")
    head = project.git("rev-parse", "HEAD")
    found = project.run("judge", "compete", "plan.md", "--yes", "--json").json
    assert (found["winner"], found["a"]["failures"], found["b"]["failures"]) == ("a", [], [])
    assert all(Path(entrant["worktree"], "app.py").exists() for entrant in found["entrants"])
    assert project.git("rev-parse", "HEAD") == head
    assert project.git("diff", "--name-only", head, found["a"]["ref"]) == "app.py"
    assert "careful" not in server.everything and "compete/" not in server.everything

    def wins():
        return project.run("judge", "route", "--json").json["strategies"]["careful"]["wins"]

    assert wins() == 0
    row = {"task": "t", "a": "x", "b": "y", "a_first": "a", "b_first": "a", "human": "a"}
    rows = (json.dumps(row | {"id": n, "judge": found["judge"]}) for n in range(18))
    project.write("../earned.jsonl", "\n".join(rows))
    project.run("judge", "import", "../earned.jsonl")
    assert wins() == 1
    [lesson] = project.run("judge", "lessons", "--json").json["lessons"]
    project.run("judge", "promote", lesson["id"], "wiser")
    assert "wiser" in project.run("judge", "route", "--json").json["strategies"]
    project.git("merge", found["a"]["ref"])
    project.run("verify", "--yes")


def test_a_side_that_weakens_a_test_cannot_win(open_shop, server):
    shop = open_shop().frozen()
    shop.commit()
    for branch, path, old, new in [("bent", TEST, "54", "49"), ("mended", "cart.py", CART, FIXED)]:
        shop.git("switch", "-qc", branch, "delivery")
        shop.edit(path, old, new)
        shop.git("commit", "-qam", "Work")
    shop.git("switch", "-q", "delivery")
    server.script = prefers("== 49")
    found = shop.run("judge", "run", "plan.md", "bent", "mended", "--yes", "--json").json
    assert found["a"]["failures"] == [f"weakened {TEST}::test_small"]
    assert found["winner"] == "b"


def test_entrants_get_the_frozen_tests_and_run_their_own_code(open_shop, server, configure):
    shop = open_shop(PYTHON | {TEST: IMPORT + BIG, "pyproject.toml": ""})
    os.environ["PYTHONPATH"] = str(shop.root)
    shop.write(TEST, IMPORT + BIG + SMALL)
    shop.frozen()
    shop.write("../fixed.py", FIXED)
    mend = f"cp {shop.root.parent}/fixed.py cart.py && pytest -q -k small"
    configure(f"strategies:\n  mend: {{command: {mend}}}\n  idle: {{command: touch idle.py}}\n")
    server.script = prefers("5 if")
    found = shop.run("judge", "compete", "plan.md", "--yes", "--json").json
    assert [entrant["error"] for entrant in found["entrants"]] == ["", ""]
    assert sorted([found["a"]["failures"], found["b"]["failures"]]) == [[], ["AC-1 fail"]]
