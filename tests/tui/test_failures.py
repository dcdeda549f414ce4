"""A bug anywhere in the screen is logged and named, and costs the person nothing they typed."""

import os
import re
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.support.driver import in_event_loop, opened
from tests.support.project import GREETS, table
from tests.support.terminal import HAS_TMUX, Terminal
from tests.support.waiting import wait_for
from workbench.failures import BUG
from workbench.git.repository import Repository
from workbench.progress import Notice
from workbench.review.feedback import feedback
from workbench.tui.names import ViewName
from workbench.tui.subject import Subject
from workbench.tui.worker import Ended, Worker

needs_tmux = pytest.mark.skipif(not HAS_TMUX, reason="needs tmux")

STEPS = """
import os, signal, subprocess, sys
from workbench.errors import Refused
from workbench.progress import Notice

def run(work, emit, code):
    exec(code)
"""
# F2 fails in an action, and F3 in the text box itself. The timer that keeps drafts never fires.
WITH_BUGS = """
from workbench.cli.main import main
from workbench.tui import composer, keys
from workbench.tui.views.plan import PlanView

async def on_key(self, event, usual=composer._Box._on_key):
    if event.key == "f3":
        1 / 0
    await usual(self, event)

composer._Box._on_key = on_key
composer._SECONDS_BETWEEN_DRAFTS = 600
keys.ACTIONS["compare"].keys = "f2"
PlanView.do_compare = lambda self: 1 / 0
main()
"""


@pytest.fixture
def planned(project):
    project.write("plan.md", table(GREETS))
    return project


@pytest.fixture
def step(tmp_path, monkeypatch):
    """Makes a step that runs some code in the worker."""
    (tmp_path / "faulty_steps.py").write_text(STEPS)
    os.environ["PYTHONPATH"] = str(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    from faulty_steps import run

    return lambda code: partial(run, code=code)


def bug(*_, **__):
    raise ZeroDivisionError("planted")


def logged():
    [log] = Path(os.environ["HOME"]).rglob("bug-*.log")
    return log.read_text()


def events_of(project, step):
    worker = Worker(Subject(Repository(project.root), "plan.md"), step)
    events = []

    def has_ended():
        events.extend(worker.take())
        return events and isinstance(events[-1], Ended)

    wait_for(has_ended)
    return events


@pytest.mark.parametrize(
    ("target", "keys"),
    [
        ("views.plan.PlanView.do_compare", ["="]),
        ("views.plan.PlanView.cursor_moved", ["j"]),
        ("clipboard.copy_feedback", ["y"]),
        ("views.base.View._finish_copying", ["y"]),
        ("steps.StepRunner.run", ["2", "b", "enter"]),
        ("watcher.Watcher._state_of_code", []),
    ],
    ids=["key", "cursor", "task", "after a task", "after a dialog", "thread"],
)
@in_event_loop
async def test_a_bug_is_shown_and_logged_and_the_screen_goes_on(planned, monkeypatch, target, keys):
    async with opened(planned) as ui:
        monkeypatch.setattr(f"workbench.tui.{target}", bug)
        await ui.press(*keys, see="A bug in the workbench: ZeroDivisionError('planted')")
        await ui.press("3", see="Not frozen yet")
    assert "in bug\n" in logged()


@in_event_loop
async def test_a_bug_in_loading_is_shown_in_place_of_what_is_next(planned, monkeypatch):
    async with opened(planned) as ui:
        monkeypatch.setattr("workbench.tui.view_model.lint", bug)
        ui.app.screen.access.reload()
        await ui.see("A bug in the workbench")
        assert "Next: " not in ui.text


@pytest.mark.parametrize(
    ("target", "key"),
    [("composer.NoteComposer.cycle", "tab"), ("composer.NoteComposer.close", "enter")],
)
@in_event_loop
async def test_a_bug_in_a_key_of_the_box_leaves_the_note_in_it(planned, monkeypatch, target, key):
    async with opened(planned) as ui:
        with monkeypatch.context() as patch:
            patch.setattr(f"workbench.tui.{target}", bug)
            await ui.press("c", *"Half", key, see="A bug in the workbench")
        await ui.enter(" done", see="Note saved")
    assert "Half done" in feedback(planned.work())


@pytest.mark.parametrize(
    "target", ["tui.undo.UndoStack.apply_to_ledger", "store.ledger.Ledger.record"]
)
@in_event_loop
async def test_a_bug_after_the_box_has_closed_leaves_the_draft(planned, monkeypatch, target):
    async with opened(planned) as ui:
        monkeypatch.setattr(f"workbench.{target}", bug)
        await ui.press("c")
        await ui.enter("Whole thought", see="A bug in the workbench")
    [draft] = Repository(planned.root).private.glob("drafts/*/N-*")
    assert "Whole thought" in draft.read_text()


@in_event_loop
async def test_a_bug_in_a_step_reaches_the_footer(planned, step):
    async with opened(planned) as ui:
        ui.app.screen.steps.run(ViewName.REVIEW, step("1 / 0"))
        await ui.see("A bug in the workbench: ZeroDivisionError")
    assert "faulty_steps.py" in logged()


def test_an_expected_failure_in_a_step_keeps_its_exit_code(planned, step):
    [ended] = events_of(planned, step("raise Refused('Not yet.')"))
    assert (ended.failure.message, ended.failure.exit_code) == ("Not yet.", 1)


@pytest.mark.parametrize(
    ("death", "said"),
    [("os._exit(7)", "exit code 7"), ("os.kill(os.getpid(), signal.SIGKILL)", "signal 9")],
)
def test_a_worker_that_dies_without_a_word_has_its_stderr_logged(planned, step, death, said):
    [ended] = events_of(planned, step(f"print('last words', file=sys.stderr); {death}"))
    assert ended.failure.exit_code == BUG
    assert said in ended.failure.message
    assert "last words" in logged()


def test_what_a_step_prints_does_not_reach_the_events(planned, step):
    noise = "print('x' * 200_000, flush=True); os.write(1, b'y'); subprocess.run(['echo', 'z'])"
    assert events_of(planned, step(f"{noise}; emit(Notice('Fine'))")) == [Notice("Fine"), Ended()]


@needs_tmux
def test_the_traceback_is_not_printed_over_a_live_screen(planned):
    with Terminal([sys.executable, "-P", "-c", WITH_BUGS, "plan.md"], planned.root) as ui:
        ui.see("Next: ").press("F2").see("A bug in the workbench")
        assert "Traceback" not in ui.screen
        assert "1 Plan" in ui.screen.split("\n")[0]


@needs_tmux
def test_a_bug_that_reaches_textual_exits_4_with_one_line_and_keeps_the_note(planned):
    del os.environ["WORKBENCH_TRACEBACK"]
    planned.write("../with_bugs.py", WITH_BUGS)
    script = f'{sys.executable} -P ../with_bugs.py plan.md; echo "exit $?"; sleep 99'
    with Terminal(["sh", "-c", script], planned.root, width=300) as ui:
        ui.see("Next: ").type("chalf a thought").see("half a thought").press("F3").see("exit 4")
        said, _ = ui.screen.strip().split("\n")
    assert re.fullmatch(r"A bug in the workbench: ZeroDivisionError.* are in /\S+\.log", said)
    assert "in on_key" in logged()
    assert "half a thought" in planned.run("feedback").out
