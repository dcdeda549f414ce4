"""The real program in a real terminal."""

import os
import re
import signal
import sys
import time

import pytest

from tests.support.project import COMMAND, GREETING, GREETS, table
from tests.support.server import submit
from tests.support.terminal import HAS_TMUX, Terminal
from tests.support.waiting import is_running, wait_for
from workbench.authoring.handoff import has_open_screen
from workbench.git.repository import Repository

pytestmark = pytest.mark.skipif(not HAS_TMUX, reason="needs tmux")


@pytest.fixture
def terminal(project):
    project.write("plan.md", table(GREETS))
    return lambda *environment: Terminal(
        ["env", *environment, *COMMAND, "plan.md"], project.root, 80, 24
    )


def test_the_whole_path_by_keys_alone(project, server, terminal):
    server.script = lambda seen: submit(seen, {"claim": "None crashes it", "quote": '" + name'})
    with terminal() as ui:
        ui.see("prove the checks red").press("2", "r").see("as you?").press("y")
        ui.see("Next: freeze").press("3", "r").see("implement the plan")
        project.write("app.py", GREETING)
        ui.see("verify AC-1").press("4", "w").see("send the reviewers")
        ui.press("6").see("SEALED").press("5", "r").see("Will use").press("Enter")
        ui.see("open the gate").press("6", "r").see("BLOCKED").see("None crashes it")
        server.script = submit
        project.edit("app.py", "+ name", "+ str(name)")
        ui.see("verify AC-1").press("4", "w").see("review the new code")
        ui.press("5", "r").see("Will use").press("Enter")
        ui.see("open the gate").press("6", "r").see("PASS")
        pid = ui.pid
        ui.press("q")
        wait_for(lambda: not is_running(pid))
    assert project.run("status", "--json").json["receipt"]


def test_kill_9_in_the_middle_of_a_comment_loses_at_most_a_second(project, terminal):
    with terminal() as ui:
        ui.see("Greeting").type("cquite a long thought").see("quite a long thought")
        time.sleep(1)
        os.kill(pid := ui.pid, signal.SIGKILL)
        wait_for(lambda: not is_running(pid))
    assert "quite a long thought" in project.run("feedback").out


def test_y_reaches_the_tmux_buffer_and_the_editor_opens_at_the_line(project, terminal):
    project.write("../editor", '#!/bin/sh\necho "opened at $1" >> "$2"\n').chmod(0o755)
    with terminal(f"EDITOR={project.root.parent}/editor") as ui:
        ui.see("Next:").type("cMind this").see("Mind this").press("Enter").see("Note saved")
        ui.press("y").see("Copied 1 item")
        assert "Mind this" in ui.tmux("show-buffer")
        ui.press("j", "j", "e").see("opened at +3")


def test_no_color_draws_no_colour_and_still_shows_the_cursor(terminal):
    with terminal("NO_COLOR=1") as ui:
        ui.see("Next:").see("▌")
        colours = re.findall(r"[34]8;2;(\d+);(\d+);(\d+)", ui.tmux("capture-pane", "-p", "-e"))
    assert all(red == green == blue for red, green, blue in colours)


def test_the_demo_runs_on_the_screen(tmp_path):
    with Terminal([*COMMAND, "demo"], tmp_path) as ui:
        ui.see("Demo 1/").press(".").see("new commands").press("y").see("sharpen AC-3")
        ui.press(".").see("new command ").press("y").see("Next: freeze")
        for wanted in (
            "frozen as",
            "mend AC-2",
            "Demo 6/",
            "How the old test fails",
            "Gate ready",
            "BLOCKED",
            "review the new",
        ):
            ui.press(".").see(wanted)
        ui.press(".").see("open the gate").press(".").see("PASS")


def test_keys_typed_straight_after_a_box_closes_are_not_lost(project, terminal):
    with terminal() as ui:
        ui.see("Next: ").type("/AC-1\rcfirst\rgcsecond\r")
        wait_for(lambda: len(project.work().state.notes) == 2)
    notes = project.work().state.notes.values()
    assert [(note.text, note.line) for note in notes] == [("first", 7), ("second", 1)]


SLOW_TO_CLOSE = """
import signal, time
from workbench.cli.main import main
signal.default_int_handler = lambda *_: time.sleep(60)
main()
"""


def test_a_screen_that_is_closing_takes_no_plan_from_an_agent(project):
    project.write("plan.md", table(GREETS))
    repo = Repository(project.root)
    with Terminal([sys.executable, "-P", "-c", SLOW_TO_CLOSE, "plan.md"], project.root) as ui:
        pid = ui.see("Next: ").pid
        try:
            assert has_open_screen(repo)
            os.kill(pid, signal.SIGHUP)
            wait_for(lambda: not has_open_screen(repo), seconds=10)
            assert is_running(pid)
        finally:
            os.kill(pid, signal.SIGKILL)
