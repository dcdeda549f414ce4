import json
import subprocess
from pathlib import Path

from tests.support.server import Reply
from workbench.hooks.claude import hook_settings

ROOT = Path(__file__).parents[2]
THEIRS = {"model": "x", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say é"}]}]}}


def test_install_previews_merges_repeats_and_undoes(project):
    before = json.dumps(THEIRS, indent=4, ensure_ascii=False) + "\n"
    project.write(".claude/settings.json", before)
    assert "hook pre-tool" in project.run("install", "claude", code=1).out
    assert project.read(".claude/settings.json") == before
    project.run("install", "claude", "--yes")
    merged = json.loads(project.read(".claude/settings.json"))
    assert merged["hooks"]["Stop"] == THEIRS["hooks"]["Stop"] + hook_settings()["Stop"]
    assert "needs no change" in project.run("install", "claude", "--yes").out
    project.run("install", "claude", "--undo", "--yes")
    assert project.read(".claude/settings.json") == before


def test_what_is_not_ours_is_left_alone(project):
    project.write(".claude/settings.json", "{oops")
    project.write(".git/hooks/pre-push", "#!/bin/sh\n")
    project.write("AGENTS.md", "Ours.\r\n")
    project.run("install", "claude", "--yes", code=2)
    project.run("install", "git", "--yes", code=2)
    project.run("install", "agents", "--yes")
    assert "workbench freeze" in project.read("AGENTS.md")
    project.run("install", "agents", "--undo", "--yes")
    assert (project.read("AGENTS.md"), project.read(".claude/settings.json")) == (
        "Ours.\r\n",
        "{oops",
    )


def test_the_plugin_has_the_same_hooks():
    assert json.loads((ROOT / "plugin/hooks/hooks.json").read_text()) == {"hooks": hook_settings()}


def test_claude_code_accepts_the_plugin(claude):
    for folder in (ROOT, ROOT / "plugin"):
        done = subprocess.run(
            [claude, "plugin", "validate", folder], capture_output=True, text=True
        )
        assert done.returncode == 0 and "Validation passed" in done.stdout, done.stdout


def test_the_hooks_work_under_claude_code(project, server, claude):
    gate = project.write(".workbench/GATE.md", "MARKER\n")
    project.run("install", "claude", "--yes")
    project.freeze()
    turns = [
        Reply([("Read", {"file_path": str(gate)})]),
        Reply([("Bash", {"command": "workbench close plan.md"})]),
        Reply([("Write", {"file_path": str(project.root / "new.py"), "content": "def f(:\n"})]),
    ]
    server.script = lambda seen: (
        turns.pop(0) if turns and "Read" in seen.tools else Reply(text="Done.")
    )
    command = [claude, "-p", "Do it.", "--allowedTools", "Read,Bash,Write"]
    subprocess.run(command, cwd=project.root, stdin=subprocess.DEVNULL, timeout=120, check=True)
    last = server.requests[-1].text
    for said in (
        "The active plan is",
        "stage Assess",
        "The gate is a",
        "person's word",
        "not parse",
    ):
        assert said in last
    assert "AC-1 is unverified" in last and len(server.requests) <= 6
    assert "MARKER" not in server.everything and not project.work().state.closed
