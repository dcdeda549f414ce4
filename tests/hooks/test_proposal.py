import json
import os
import re
import shlex
import subprocess
import time

import pytest

from tests.support.hooks import fire
from tests.support.project import COMMAND, GREETS, table
from tests.support.server import Reply
from tests.support.terminal import HAS_TMUX, Terminal
from tests.support.waiting import wait_for

needs_tmux = pytest.mark.skipif(not HAS_TMUX, reason="tmux is not installed")
GIVEN = {"plan": table(GREETS), "planFilePath": "/nowhere/plans/brave-otter.md"}
PAYLOAD = {"hook_event_name": "PermissionRequest", "tool_name": "ExitPlanMode", "tool_input": GIVEN}


def agent(project, *options):
    project.write("../in.json", json.dumps(PAYLOAD))
    project.write("../out.json", "")
    hook = shlex.join([*COMMAND, "hook", "plan", *options])
    return Terminal(["sh", "-c", f"{hook} < ../in.json > ../out.json; sleep 99"], project.root)


def answer(project):
    found = json.loads(wait_for(lambda: project.read("../out.json")))
    return found["hookSpecificOutput"]["decision"] if "hookSpecificOutput" in found else found


@needs_tmux
def test_changes_are_requested_and_then_the_plan_is_approved_and_frozen(project):
    with agent(project) as ui:
        ui.see("An agent is waiting").type("cName the file").press("Enter").see("note by")
        ui.press("R")
        denied = answer(project)
        assert denied["behavior"] == "deny" and "Name the file" in denied["message"]
    with agent(project) as ui:
        ui.see("An agent is waiting").press("a").see("freeze first?").press("y")
        ui.see("as you?").press("y")
        allowed = answer(project)
        ui.see("implement the plan")
    assert allowed["behavior"] == "allow"
    assert allowed["updatedInput"]["plan"].startswith(GIVEN["plan"])
    assert "Name the file" in allowed["updatedInput"]["plan"]
    assert project.read("plans/greeting.md") == GIVEN["plan"]
    told = fire(project, "post-tool", tool_name="ExitPlanMode")
    assert "plans/greeting.md, frozen as" in told["hookSpecificOutput"]["additionalContext"]


@needs_tmux
def test_an_open_workbench_takes_the_plan_and_approval_echoes_the_input(project):
    with Terminal(COMMAND, project.root) as ui:
        ui.see("No plans yet")
        with agent(project):
            ui.see("An agent is waiting").press("a").see("freeze first?").press("n")
            assert answer(project) == {"behavior": "allow", "updatedInput": GIVEN}
    assert (project.root / "plans/greeting.md").exists()


@needs_tmux
def test_expiry_and_quitting_keep_the_notes_and_never_approve(project):
    with agent(project) as ui:
        ui.see("An agent is waiting").type("cNot so fast").press("Enter").see("note by").press("q")
        assert "closed without an answer" in answer(project)["systemMessage"]
    with agent(project, "--wait", "1"):
        expired = answer(project)
    assert expired["behavior"] == "deny" and "Not so fast" in expired["message"]


def test_with_nowhere_to_open_it_steps_aside_and_the_plan_can_be_reviewed(project, server):
    assert "nowhere to open" in fire(project, "plan", **PAYLOAD).pop("systemMessage")
    project.run("review", ".workbench/proposed/brave-otter.md")
    assert "It greets by name" in server.everything


@needs_tmux
def test_the_round_trip_under_claude_code(project, server, claude):
    def script(seen):
        if "Write" not in seen.tools or seen.turn > 2:
            return Reply(text="Done.")
        path = re.search(r"/[^\s\"`]+/plans/[\w-]+\.md", seen.text)[0]
        write = ("Write", {"file_path": path, "content": GIVEN["plan"]})
        return Reply([("ExitPlanMode", {}) if seen.turn else write])

    server.script = script
    os.environ["ENABLE_TOOL_SEARCH"] = "false"
    project.run("install", "claude", "--yes")
    formats = ("--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
    command = [claude, "-p", *formats, "--permission-mode=plan", "--permission-prompt-tool=stdio"]
    asked = {"type": "user", "message": {"role": "user", "content": "Plan it."}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with Terminal(COMMAND, project.root) as ui:
        ui.see("No plans yet")
        with subprocess.Popen(command, cwd=project.root, **pipes) as process:
            try:
                process.stdin.write(json.dumps(asked).encode() + b"\n")
                process.stdin.flush()
                ui.see("An agent is waiting").type("cFirst remark").press("Enter").see("note by")
                ui.press("R")
                wait_for(lambda: "First remark" in server.everything)
                time.sleep(1.5)
                ui.see("An agent is waiting").type("CSecond remark").press("Enter")
                ui.see("Second remark").press("a").see("freeze first?").press("n")
                wait_for(lambda: "Second remark" in server.everything)
            finally:
                process.kill()
    assert "The active plan is plans/greeting.md" in server.everything
