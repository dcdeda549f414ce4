"""The screen on a branch's change, with no plan."""

import os
import signal
import sys

import pytest

from tests.support.driver import in_event_loop, opened
from tests.support.project import GREETING
from tests.support.server import submit
from tests.support.terminal import HAS_TMUX, Terminal
from tests.support.waiting import is_running, wait_for
from workbench.git.repository import Repository
from workbench.review.feedback import feedback
from workbench.work.model import open_unplanned

OPEN_CHANGE = """
from pathlib import Path
from workbench.git.repository import Repository
from workbench.tui.app import open_change
raise SystemExit(open_change(Repository(Path.cwd())))
"""


@pytest.fixture
def changed(project):
    project.relax_gate()
    project.commit()
    project.git("switch", "-qc", "feature/greet")
    project.write("app.py", GREETING)
    return project


def work_of(project):
    return open_unplanned(Repository(project.root))


async def review(ui, see):
    await ui.press("5", "r", see="Will use")
    await ui.press("enter", see=see)


@in_event_loop
async def test_a_note_a_review_by_rules_and_the_gate(changed):
    async with opened(changed, plan=None) as ui:
        await ui.see("+ def greet")
        assert "feature/greet" in ui.text
        await ui.press("G", "c", "tab")
        await ui.enter("Mind None", see="major · note by tester")
        await ui.press("y", see="Copied 1 item")
        assert "## app.py:2 (major)" in ui.app.clipboard
        await ui.press("6", see="No code review yet.")
        await review(ui, see="lint and lessons, no model")
        await ui.see("open the gate")
        await ui.press("6", see="READY")
        await ui.press("r", see="BLOCKED")
        await ui.press("5", "x", see="Note resolved")
        await ui.press("6", see="With no plan, no check was run.")
        await ui.press("u", see="BLOCKED")
        await ui.press("u", see="PASS")
    work = work_of(changed)
    assert work.state.latest_round.revealed
    assert "Mind None" not in feedback(work)


@in_event_loop
async def test_a_finding_is_triaged(changed, server):
    server.script = lambda seen: submit(seen, {"claim": "None crashes it", "quote": '" + name'})
    async with opened(changed, plan=None) as ui:
        await review(ui, see="None crashes it")
        await ui.see("open the gate")
        await ui.press("x")
        await ui.enter("Names are required", see="Why: Names are required")
    [tracked] = work_of(changed).state.findings.values()
    assert tracked.finding.status == "dismissed"


@in_event_loop
async def test_what_needs_a_plan_says_so_and_the_rules_do_not(changed):
    async with opened(changed, plan=None, size=(80, 24)) as ui:
        await ui.press("C", see="There is no plan.")
        for key, title in enumerate(("Plan", "Falsify", "Freeze", "Assess"), 1):
            await ui.press(str(key), see=f"─ {title} ─")
            assert "There is no plan." in ui.text
            assert not {"run", "approve", "sign"} & set(ui.app.screen.offered_actions())
        await ui.press("8", see="Applies to this change")
    async with opened(changed, plan=None) as ui:
        await ui.see("+ def greet")


@in_event_loop
async def test_a_changed_gate_is_accepted_at_the_gate(changed):
    async with opened(changed, plan=None) as ui:
        await review(ui, see="open the gate")
        changed.write(".workbench/GATE.md", "---\nmodel_reviewers: 0\n---\nReworded.\n")
        await ui.see("after it was recorded  press 6")
        await ui.press("6", see="Awaits your acceptance")
        await ui.press("a")
        await ui.enter("Only the wording", see="Accepted.")
    assert work_of(changed).state.acceptances


@pytest.mark.skipif(not HAS_TMUX, reason="needs tmux")
def test_a_note_that_was_being_typed_is_recovered(changed):
    command = [sys.executable, "-P", "-c", OPEN_CHANGE]
    drafts = Repository(changed.root).private / "drafts"
    with Terminal(command, changed.root, 80, 24) as ui:
        ui.see("def greet").type("Gchalf a thought")
        wait_for(lambda: any("half a thought" in path.read_text() for path in drafts.glob("*/N-*")))
        pid = ui.pid
        os.kill(pid, signal.SIGKILL)
        wait_for(lambda: not is_running(pid))
    with Terminal(command, changed.root, 80, 24) as ui:
        ui.see("Recovered 1 note").see("half a thought")
