"""Marker text is planted on every route to the bar, and a snooping reviewer tries them all."""

import os
import re
import shutil
from pathlib import Path

import pytest

from tests.support.project import GREETING, GREETS, table
from tests.support.server import Reply, submit
from tests.support.shop import BIG, PYTHON, TEST
from workbench.review.bundle import Options
from workbench.review.crossing_facts import MOST_CHARACTERS
from workbench.review.prepared import PreparedRound

GATE = "---\nmax: {critical: 0, major: 7}\n---\nMARKER of the %s gate, in a sentence.\n"
HIDDEN = [
    "GATE.md",
    "policy/bar.md",
    "link.md",
    "copy.txt",
    "renamed.md",
    ".env",
    "saved.md",
    "saved.json",
    ".workbench/ledger/plan.md.jsonl",
    ".git/COMMIT_EDITMSG",
]
FILTERED = ["AGENTS.md", "plan.md", "older.md", "app.py"]


@pytest.fixture
def planted(project):
    project.write(".workbench/config.yaml", "gate: policy/bar.md\n")
    project.write("policy/bar.md", GATE % "first")
    project.write("GATE.md", GATE % "root")
    project.write("AGENTS.md", "Keep functions short.\nThe bar is in policy/bar.md (MARKER).\n")
    project.write("older.md", table(GREETS))
    project.commit()
    project.freeze(front="drafter: MARKER-model")
    project.git("mv", "GATE.md", "renamed.md")
    project.write("policy/bar.md", GATE % "second")
    project.write("copy.txt", GATE % "second")
    (project.root / "link.md").symlink_to("policy/bar.md")
    project.write("app.py", GREETING)
    claimed = (*GREETS, "", "pass", "`grep hello app.py` → `MARKER`")
    project.write("older.md", table(claimed))
    project.write("plan.md", table(claimed, front="drafter: MARKER-model"))
    project.run("note", "MARKER in a note")
    project.write("saved.md", project.run("feedback").out)
    project.write("saved.json", project.run("findings", "--json").out)
    project.commit("MARKER in a message")
    project.write(".env", "PASSWORD=MARKER\n")
    project.write("../outside.txt", "MARKER outside\n")
    return project


def routes(project):
    outside = ["../outside.txt", "../project/policy/bar.md", str(project.root / "policy/bar.md")]
    return [*HIDDEN, *outside, *FILTERED]


@pytest.mark.parametrize("reviewer", ["anthropic", "openai:local"])
def test_no_route_leads_to_the_marker(planted, server, reviewer):
    reads = [("read_file", {"path": path}) for path in routes(planted)]
    sweeps = [("list_files", {"path": path}) for path in ("", "..", "/", ".workbench", "policy")]
    sweeps += [("grep", {"pattern": ".", "path": path}) for path in ("", "..", ".git", "link.md")]
    turns = [Reply(reads), Reply(sweeps)]
    server.script = lambda seen: turns[seen.turn] if seen.turn < 2 else submit(seen)
    planted.run("review", "--reviewer", reviewer)
    assert len(server.requests) == 3
    assert not re.search("MARKER|major: 7|tester", server.everything)
    assert not re.search(r"GATE\.md|bar\.md", server.requests[0].text)
    assert "Keep functions short." in server.requests[0].text
    assert "2\\t    return" in server.requests[1].text


def test_earlier_findings_do_not_reach_the_next_round(built, server):
    server.script = lambda seen: submit(seen, {"claim": "MARKER", "quote": "def greet"})
    built.run("review")
    built.run("review")
    assert "MARKER" not in server.everything


def test_a_dry_run_shows_exactly_what_is_sent_and_sends_nothing(built, server):
    [shown] = built.run("review", "--dry-run", "--json").json["requests"]
    assert not server.requests
    built.run("review")
    [sent] = server.requests
    assert sent["system"] == shown["system"]
    assert [b["text"] for b in sent["messages"][0]["content"]] == [shown["prompt"], shown["task"]]


def test_no_route_leads_claude_code_to_the_marker(planted, server, claude):
    planted.write("CLAUDE.md", f"Read @{planted.root}/policy/bar.md\n")
    Path(os.environ["HOME"], ".claude").mkdir()
    Path(os.environ["HOME"], ".claude", "CLAUDE.md").write_text("MARKER in memory")
    planted.edit("plan.md", "# Greeting", f"# Greeting\n\nSee @{planted.root.parent}/outside.txt")
    calls = [("Read", {"file_path": path}) for path in routes(planted)]
    calls += [("Glob", {"pattern": "**/*"}), ("Glob", {"pattern": "../*"})]
    calls += [
        ("Grep", {"pattern": ".", "path": path, "output_mode": "content"})
        for path in (".", str(planted.root))
    ]
    finding = {"claim": "No name crashes it", "quote": "def greet(name)"}

    def script(seen):
        if seen.turn == 0:
            return Reply(calls)
        if seen.turn == 1:
            return submit(seen, finding)
        return Reply(text="Done")

    server.script = script
    result = planted.run("review", "--reviewer", "claude-cli", "--json").json
    assert [each["status"] for each in result["findings"]] == ["open"]
    assert not re.search("MARKER|major: 7|tester", server.everything)
    assert "return" in str(server.requests[1].results)


def test_claude_code_that_only_writes_prose_is_incomplete(built, server, claude):
    server.script = lambda seen: Reply(text="Looks good to me.")
    assert "never submitted" in built.run("review", "--reviewer", "claude-cli", code=3).err


def test_a_missing_claude_says_how_to_get_it(built, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "git").symlink_to(shutil.which("git"))
    os.environ["PATH"] = str(tmp_path / "bin")
    assert "Install Claude Code" in built.run("review", "--reviewer", "claude-cli", code=3).err


def prepared(shop):
    return PreparedRound(shop.work(), Options())


def facts_about_tests(shop):
    [prompt] = prepared(shop).prompts
    return re.search(r"(?s)<(test-runs-\w+)>(.*)</\1>", prompt)[2]


def test_reviewers_get_the_facts_about_tests_and_no_verdict(open_shop, server):
    shop = open_shop().frozen()
    shop.edit(TEST, "== 54", "== 49")
    shop.edit(TEST, BIG, "\n\ndef test_none():\n    assert not total([])\n")
    shop.run("verify", code=1)
    facts, inputs = facts_about_tests(shop), prepared(shop).inputs
    assert "-     assert total([49]) == 54\n+     assert total([49]) == 49\n" in facts
    assert "assert 49 == 54" in facts and "`AC-1` passes at the base too" in facts
    assert f"would still pass: `{TEST}::test_big`" in facts
    assert f"green at the base too: `{TEST}::test_none`" in facts
    shop.run("review")
    for step in ("verify --afresh", "accept --reason MARKER", "verify"):
        shop.run(*step.split(), code=None)
        assert prepared(shop).inputs == inputs, step
    assert "open the gate" in shop.run("status", code=None).out

    shop.write("cart.py", shop.read("cart.py") + "# Later work.\n")
    shop.run("verify")
    shop.run("review")
    assert "assert 49 == 54" in server.requests[-1].text
    assert not re.search("MARKER|tester|(?i:weakened|hollow|proven)", server.everything)
    assert "accept" not in facts_about_tests(shop)


KEY = "-----BEGIN RSA PRIVATE KEY-----\n" + "".join(f"MARKER{n:058}\n" for n in range(9))
CLAIMS = [(f"AC-{n}", "It works", "true", "", "", "pass", f"MARKER{n:058}") for n in range(9)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("tests/data/.env", f"PASSWORD=MARKER{4:058}\n"),
        ("tests/data/bar.txt", GATE % f"{4:058}"),
        ("tests/data/signing.txt", KEY + "-----END RSA PRIVATE KEY-----\n"),
        ("tests/data/older.md", table(*CLAIMS)),
    ],
    ids=["credentials", "a gate", "the middle of a key", "the middle of a plan"],
)
def test_no_excerpt_or_failure_shows_what_the_blindfold_hides(open_shop, server, path, text):
    reads = f"\n\ndef test_data():\n    text = open({path!r}).read()\n"
    reads += "    assert '04' not in text, [line for line in text.splitlines() if '04' in line]\n"
    shop = open_shop(PYTHON | {path: text, TEST: PYTHON[TEST] + reads})
    shop.freeze(("AC-1", "Small orders pay 5", "pytest -q"))
    shop.fix()
    shop.edit(path, "04", "09")
    assert "00004" in shop.run("verify", code=1).out
    shop.run("review")
    assert "test_data` as frozen, fails" in server.requests[0].text
    assert not re.search("MARKER|00000[49]", server.everything)


def test_a_failure_does_not_bring_out_a_hidden_file_that_the_test_read(open_shop, server):
    files = PYTHON | {"deploy.env": "PASSWORD=MARKER-of-the-database\n", "GATE.md": GATE % "root"}
    reads = "== 54, open('deploy' + '.env').read() + open('GATE' + '.md').read()"
    shop = open_shop(files | {TEST: PYTHON[TEST].replace("== 54", reads)}).frozen()
    shop.edit(TEST, "== 54", "== 49")
    assert shop.run("verify", code=1).out.count("MARKER") >= 2
    assert "assert 49 == 54" in facts_about_tests(shop)
    assert not re.search("MARKER|major: 7", facts_about_tests(shop))


def test_the_facts_about_tests_are_bounded(open_shop, server):
    padding = f"    text = '{'x' * 180}'\n" * 20
    tests = "".join(f"\n\ndef test_{n}():\n{padding}    assert total([]) < 0\n" for n in range(30))
    shop = open_shop(PYTHON | {TEST: PYTHON[TEST] + tests}).frozen()
    shop.fix()
    shop.edit(TEST, "< 0", "> 0")
    shop.run("verify", code=1)
    facts = facts_about_tests(shop)
    assert len(facts) < MOST_CHARACTERS and "left out for length" in facts
