"""The screen shows what the crossed runs found, and a person sees it before accepting it."""

import pytest

from tests.support.driver import in_event_loop, opened
from tests.support.project import table
from tests.support.shop import BIG, PYTHON, TEST

SIDE_BY_SIDE = "-     assert total([49]) == 54 │ +     assert total([49]) == 49"


@pytest.fixture
def bent(open_shop):
    shop = open_shop().frozen()
    shop.edit(TEST, "== 54", "== 49")
    return shop


@in_event_loop
async def test_a_live_run_ends_on_the_bent_test_laid_out_for_the_width(open_shop):
    shop = open_shop()
    guard = ("AC-2", "Big orders are free", "pytest -q -k big", "", "guard")
    shop.write("plan.md", table(("AC-1", "Small orders pay 5", "pytest -q"), guard))
    shop.run("falsify", "--yes")
    shop.run("freeze")
    shop.edit(TEST, "== 54", "== 49")
    async with opened(shop, size=(80, 24)) as ui:
        await ui.press("4", "r", see="on today's work")
        assert "AC-1  working" in ui.text
        await ui.see(SIDE_BY_SIDE)
        assert "▌↓ AC-1  weakened" in ui.text and "Assess 1/2" in ui.text
        assert "assert 49 == 54" in ui.text and "a accept" in ui.text
        await ui.pilot.resize_terminal(60, 24)
        await ui.see("- before, + now")


@pytest.mark.parametrize("view", ["3", "4", "6"], ids=["freeze", "assess", "gate"])
@in_event_loop
async def test_all_that_is_pending_is_seen_before_the_reason_is_given(bent, view):
    bent.run("verify", code=1)
    bent.relax_gate()
    async with opened(bent, size=(80, 24)) as ui:
        await ui.press(view, see="a accept")
        await ui.press("a", see="Accept all of this?")
        assert SIDE_BY_SIDE in ui.text and "assert 49 == 54" in ui.text
        assert "the gate changed" in ui.text and "AC-1 hollow" in ui.text
        assert "j more" not in ui.text
        await ui.pilot.resize_terminal(80, 12)
        await ui.see("j more")
        await ui.pilot.resize_terminal(80, 24)
        await ui.press("n", see="a accept")
        assert not bent.work().state.acceptances
        await ui.press("a", "y", see="Why is this right?")
        await ui.enter("No fee", see="Accepted.")
        await ui.press("4", see="Accepted by tester: No fee")
        assert "AC-1  verified" in ui.text and SIDE_BY_SIDE in ui.text


@in_event_loop
async def test_what_changed_while_the_person_read_is_not_accepted(bent):
    bent.run("verify", code=1)
    async with opened(bent) as ui:
        await ui.press("4", "a", "y", see="Why is this right?")
        bent.edit(TEST, "== 49", "> 0")
        bent.run("verify", code=1)
        await ui.enter("No fee", see="Nothing was accepted")
    assert not bent.work().state.acceptances


@in_event_loop
async def test_a_manual_criterion_is_signed_though_a_test_awaits_acceptance(open_shop):
    shop = open_shop()
    shop.freeze(("AC-1", "Small orders pay 5", "pytest -q"), ("AC-2", "It looks right"))
    shop.edit(TEST, "== 54", "== 49")
    shop.run("verify", code=1)
    async with opened(shop) as ui:
        await ui.press("4", see="a accept")
        await ui.press("j", see="a sign")
        await ui.press("a", see="Sign AC-2.")


@in_event_loop
async def test_foreign_text_stays_text_and_the_tallies_are_shown(open_shop):
    shop = open_shop().frozen()
    shop.edit(TEST, "== 54", "== 49  # [red]\x1b[2J")
    shop.edit(TEST, BIG, "\n\ndef test_none():\n    assert not total([])\n")
    shop.run("verify", code=1)
    async with opened(shop, size=(160, 50)) as ui:
        await ui.press("4", see="# [red]\\x1b[2J")
        assert "1 test unproven" in ui.text and "1 test removed" in ui.text
        assert "\x1b" not in ui.text and "only the exit code" not in ui.text
        await ui.press("3", see=f"tests      {TEST}")


@in_event_loop
async def test_a_hollow_check_of_no_known_runner(open_shop):
    script = "from cart import total\nassert total([49]) == 54\n"
    shop = open_shop(PYTHON | {"check_fee.py": script}).frozen("python check_fee.py")
    shop.fix()
    shop.edit("check_fee.py", "== 54", "> 0")
    shop.run("verify", code=1)
    async with opened(shop) as ui:
        await ui.press("4", see="Hollow: the check passes, but proves nothing")
        assert "+ assert total([49]) > 0" in ui.text and "only the exit code" in ui.text


@in_event_loop
async def test_a_scratch_copy_that_cannot_run_the_check_is_explained(open_shop):
    shop = open_shop()
    shop.frozen(f"test $(pwd -P) = {shop.root.resolve()} && pytest -q")
    shop.edit(TEST, "== 54", "== 49")
    shop.run("verify", code=3)
    async with opened(shop) as ui:
        await ui.press("4", see="AC-1 is not green in a scratch copy")
