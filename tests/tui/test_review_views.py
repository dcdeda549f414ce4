from tests.support.driver import in_event_loop, opened
from tests.support.project import GREETING, table
from tests.support.server import submit
from tests.support.waiting import is_running
from workbench.review.feedback import feedback

FLAW = {"claim": "A [b]missing[/b] name crashes it", "quote": 'return "hello " + name'}
NUMBERED = "".join(f"value_{n} = {n}\n" for n in range(1, 61))


@in_event_loop
async def test_findings_are_triaged_filtered_and_traced_to_a_transcript(built, server):
    minor = {"claim": "No docstring", "quote": "def greet", "severity": "minor"}
    server.script = lambda seen: submit(seen, FLAW, minor)
    async with opened(built) as ui:
        await ui.press("5", "r", see="Will use 1 reviewer")
        await ui.press(*"jjjj", "space", see="Will use 3 reviewers")
        assert "about $" in ui.text
        await ui.press("enter", see="3 of 3 reviewers")
        assert "A [b]missing[/b] name" in ui.text
        await ui.press("x")
        await ui.enter("Names are required", see="Why: Names are required")
        await ui.press("u", see="Undone")
        await ui.until(lambda: "dismissed ×3" not in ui.text)
        await ui.press("a", see="confirmed ×3")
        await ui.press("f")
        await ui.enter("minor", see="with “minor”")
        assert "confirmed ×3" not in ui.text
        await ui.press("tab", "tab", "enter", see="saw and said")
        await ui.press("q", "6", "r", see="BLOCKED")


@in_event_loop
async def test_output_is_live_and_a_step_can_be_cancelled(project):
    project.write(
        "plan.md", table(("AC-1", "It ends", "echo $$ > ../pid; echo tick$((6*7)); sleep 60"))
    )
    async with opened(project) as ui:
        await ui.press("2", "r", see="as you?")
        await ui.press("y", see="tick42")
        await ui.press("1", "j", "escape", see="Cancelled.")
    assert not is_running(int(project.read("../pid")))
    assert project.work().state.checks.latest is None


@in_event_loop
async def test_the_longest_label_of_a_drift_stands_apart_from_its_words(built):
    built.edit("plan.md", "| AC-1 | ", "| AC-1 | Perhaps ")
    async with opened(built) as ui:
        await ui.press("3", see="criterion {+Perhaps")


@in_event_loop
async def test_drift_is_shown_refrozen_and_accepted(built):
    built.edit("plan.md", "| hello |", "| |")
    built.run("verify", "--write")
    async with opened(built) as ui:
        await ui.press("3", see="AC-1 WEAKENED")
        await ui.press("r")
        await ui.enter("Any wording will do", see="Awaits your acceptance")
        await ui.press("a")
        await ui.enter("Agreed", see="Next: send the reviewers")


@in_event_loop
async def test_a_manual_criterion_is_signed(project):
    project.freeze(("AC-1", "It reads well"))
    async with opened(project) as ui:
        await ui.press("4", "a")
        await ui.enter("It does", see="Assess 1/1")


@in_event_loop
async def test_the_diff_shows_every_kind_of_change_and_takes_notes(project):
    project.write("lib/values.py", NUMBERED)
    project.write("old.txt", "kept\n" * 9)
    project.commit()
    project.freeze()
    project.edit("lib/values.py", "value_30 = 30", "value_30 = 31")
    project.git("mv", "old.txt", "new.txt")
    project.write("picture.bin", b"\0\1\2")
    async with opened(project) as ui:
        await ui.press("d", see="old.txt → new.txt")
        assert "[binary file, 3 bytes" in ui.text
        assert "value_20 " not in ui.text
        await ui.press("+", see="value_20 ")
        await ui.press("]", "c")
        await ui.enter("Keep 30", see="note by tester")
        await ui.press("|")
        await ui.until(lambda: any(row.count("value_30") == 2 for row in ui.text.split("\n")))
        await ui.press("space", see="✓ values.py")
        project.edit("lib/values.py", "= 31\nvalue_31", "= 32\nvalue_31")
        await ui.see("M values.py")
    assert "## lib/values.py:30 (minor, on removed lines)" in feedback(project.work())


@in_event_loop
async def test_one_key_shows_what_changed_since_the_last_round(built):
    built.run("review")
    built.write("app.py", GREETING + "later = 1\n")
    async with opened(built) as ui:
        await ui.press("d", see="+ def greet")
        await ui.press("=", see="Since round 1")
        assert "+ later" in ui.text
        assert "+ def greet" not in ui.text


@in_event_loop
async def test_one_key_drafts_a_lesson_from_a_confirmed_finding(built, server):
    server.script = lambda seen: submit(seen, FLAW)
    built.run("review")
    async with opened(built) as ui:
        await ui.press("5", "l", see="Only a confirmed finding")
        await ui.press("a", see="! critical")
        await ui.press("l", see="It fires on the finding")
        await ui.press("y", see="Wrote lesson/")
    assert "lesson/" in built.git("branch")
