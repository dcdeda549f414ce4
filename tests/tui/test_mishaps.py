"""Files break, and the contract moves, while the screen is open."""

import pytest

from tests.support.driver import in_event_loop, opened
from tests.support.project import GREETS, table
from workbench.review.feedback import feedback

BREAKAGES = {
    "settings": lambda project: project.write(".workbench/config.yaml", "timeout: [x\n"),
    "plan": lambda project: (project.root / "plan.md").unlink(),
}


@pytest.fixture
def passed(project):
    project.relax_gate()
    project.freeze()
    project.implement()
    project.pass_gate()
    return project


@pytest.mark.parametrize("broken", BREAKAGES)
@in_event_loop
async def test_a_note_is_saved_while_other_files_cannot_be_read(passed, broken):
    async with opened(passed) as ui:
        await ui.press("c", *"Wait", see="Wait")
        BREAKAGES[broken](passed)
        await ui.press("enter")
        await ui.until(lambda: [note.text for note in passed.ledger().state.open_notes] == ["Wait"])


@pytest.mark.parametrize("broken", BREAKAGES)
@in_event_loop
async def test_a_pass_is_not_shown_while_the_work_cannot_be_read(passed, broken):
    plan = passed.read("plan.md")
    async with opened(passed) as ui:
        await ui.press("6", see="PASS")
        BREAKAGES[broken](passed)
        await ui.see("UNKNOWN")
        await ui.press("1", "6", see="UNKNOWN")
        assert "PASS" not in ui.text
        passed.write("plan.md", plan)
        passed.write(".workbench/config.yaml", "")
        await ui.see("PASS")


@in_event_loop
async def test_drift_comes_into_sight_and_its_checks_run_before_the_reason_is_asked(project):
    project.freeze(GREETS, *((f"AC-{n}", "More", f"grep hello app.py # {n}") for n in range(2, 20)))
    project.implement()
    async with opened(project, size=(80, 24)) as ui:
        await ui.press("3", see="frozen as")
        project.edit("plan.md", "by name", "somehow")
        await ui.see("AC-1 changed")
        await ui.press("r", see="refreeze with a reason")
        await ui.press("3", "r")
        await ui.enter("Looser words", see="Awaits your acceptance")


@in_event_loop
async def test_accepting_the_terms_leaves_an_answer_alone_and_a_replaced_one_comes_back(project):
    project.write("plan.md", table(GREETS) + "\n## Auto-decided\n\n- Use English.\n")
    project.run("falsify", "--yes")
    project.run("freeze")
    project.implement()
    project.relax_gate()
    async with opened(project) as ui:
        await ui.press("3", "c")
        await ui.enter("Translate", see="instead: Translate")
        await ui.press("a")
        await ui.enter("A new gate", see="Next: send the reviewers")
        assert "Translate" in feedback(project.work())
        await ui.press("a", see="u undoes it")
        await ui.press("u", see="Undone")
    assert "Translate" in feedback(project.work())
