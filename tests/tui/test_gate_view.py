"""The Gate and Freeze views render blockers, and offer what clears them."""

from unittest import mock

from tests.support.driver import in_event_loop, opened
from tests.support.project import GREETS, table


@in_event_loop
async def test_the_gate_file_is_not_read_until_the_person_asks(built):
    with mock.patch("workbench.gate.verdict.load_gate", side_effect=AssertionError) as load_gate:
        async with opened(built) as ui:
            await ui.press("6", see="No code review yet.")
            built.run("review", "--reviewer", "rules")
            await ui.see("READY")
            await ui.press("a", see="Nothing here awaits your signature.")
    load_gate.assert_not_called()


@in_event_loop
async def test_signing_is_offered_though_something_else_is_next(project):
    project.write(".workbench/config.yaml", "elevated: [billing/**]\n")
    project.commit()
    project.freeze()
    project.write("billing/pay.py", "amount = 1\n")
    async with opened(project) as ui:
        await ui.press("6", see="Elevated: billing/pay.py.")
        assert "SEALED" in ui.text and "Next: verify AC-1" in ui.text and "a sign" in ui.text
        await ui.press("a")
        await ui.enter("Read it", see="Signed for the elevated paths")
        await ui.until(lambda: "Elevated: " not in ui.text)


@in_event_loop
async def test_strays_are_shown_reverted_and_brought_back(project):
    project.freeze(front="allow: [app.py]")
    project.write("stray.txt", "x\n")
    async with opened(project) as ui:
        await ui.press("3", see="Changed outside allow: stray.txt.")
        await ui.press("X", see="Reverted stray.txt. u undoes it.")
        assert not (project.root / "stray.txt").exists()
        await ui.press("u", see="Undone")
    assert project.read("stray.txt") == "x\n"


@in_event_loop
async def test_a_gate_that_changed_before_the_freeze_awaits_acceptance(project):
    project.write("plan.md", table(GREETS))
    project.run("review", "plan.md", "--reviewer", "rules")
    project.relax_gate()
    async with opened(project) as ui:
        await ui.press("3", see="Awaits your acceptance: the gate changed")
        await ui.press("a")
        await ui.enter("Agreed", see="Accepted.")
