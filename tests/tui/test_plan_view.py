import pytest
from textual.events import Paste

from tests.support.driver import driving, in_event_loop, opened
from tests.support.project import GREETS, table
from workbench.git.repository import Repository
from workbench.review.feedback import feedback
from workbench.tui.plan_list import PlanList


@pytest.fixture
def planned(project):
    prose = "".join(f"\n## Part {n}\n\nSentence number {n}.\n" for n in range(30))
    project.write("plan.md", table(GREETS) + prose)
    return project


def line_of(ui):
    content = ui.app.screen.main.content
    return content.text(content.cursor)


@in_event_loop
async def test_comments_on_a_line_a_range_and_the_whole_plan(planned):
    async with opened(planned) as ui:
        await ui.press("c", "tab")
        await ui.enter("Vague", see="major · note by tester")
        await ui.press("j", "j", "v", "j", "j", "c")
        await ui.enter("Range")
        await ui.press("C")
        await ui.enter("Whole")
        await ui.press("g", "s")
        await ui.enter("s", see="# Greetings")
        await ui.press("y", see="Copied 4 items")
        assert feedback(planned.work()) in ui.app.clipboard
    text = feedback(planned.work())
    assert "## plan.md:1 (major)\n\n```\n# Greeting\n```\n\nVague" in text
    assert "## plan.md:3-5 (minor)" in text
    assert "## plan.md (minor)\n\nWhole" in text
    assert "```suggestion\n# Greetings\n```" in text


@in_event_loop
async def test_escape_keeps_a_note_and_undo_takes_back_each_step(planned):
    async with opened(planned) as ui:
        await ui.press("c", *"Half", "escape", see="Note saved")
        await ui.press("i")
        await ui.enter(" done", see="Half done")
        await ui.press("x", see="· resolved")
        for wanted in ("Half done", "Half\n", "Nothing is open"):
            await ui.press("u")
            await ui.until(lambda wanted=wanted: wanted in feedback(planned.work()) + "\n")


@in_event_loop
async def test_approving_keeps_the_notes_and_a_request_needs_one(planned):
    async with opened(planned) as ui:
        await ui.press("R", see="Say what to change first")
        await ui.press("c")
        await ui.enter("Tighten")
        await ui.press("R", see="Changes requested")
        await ui.press("a", see="Approved, with 1 item of feedback still open")
    assert [each.approved for each in planned.work().state.answers] == [False, True]
    assert "Tighten" in feedback(planned.work())


@in_event_loop
async def test_search_headings_outline_and_mouse_move_the_cursor(planned):
    async with opened(planned) as ui:
        await ui.press("/")
        await ui.enter("NUMBER 2")
        await ui.until(lambda: line_of(ui) == "Sentence number 2.")
        await ui.press("n", "]")
        assert line_of(ui) == "## Part 21"
        await ui.press("tab", "k", "enter")
        assert line_of(ui) == "## Part 20"
        await ui.press("g")
        await ui.pilot.click("#main", offset=(10, 3))
        assert line_of(ui) == "## Acceptance Contract"
        await ui.pilot.click("#rail", offset=(ui.text.index("2 Falsify") + 3, 0))
        await ui.see("Not run yet.")


@in_event_loop
async def test_a_criterion_is_edited_in_place_and_only_its_check_is_run(project):
    original = "# P\r\n\r\n- AC-1 Lists · check: `ls`\r\n- AC-2 Marks · check: `touch ../ran`\r\n"
    project.write("plan.md", original)
    async with opened(project) as ui:
        await ui.press("j", "j", "i")
        ui.app.post_message(Paste(" · expect: app"))
        await ui.see("expect: app")
        await ui.press("enter", see="Plan edited")
        await ui.see("expect: app")
        await ui.press("t", see="Run 1 new command")
        await ui.press("y", see="verified: app.py")
    assert project.read("plan.md") == original.replace("`ls`", "`ls` · expect: app")
    assert not (project.root.parent / "ran").exists()


@in_event_loop
async def test_it_follows_another_terminal_keeps_the_cursor_and_resumes(planned):
    async with opened(planned) as ui:
        await ui.press(*"]" * 12)
        planned.edit("plan.md", "# Greeting\n", "# Greeting\n\nNew.\n\n## Newer\n")
        await ui.see("Newer")
        assert line_of(ui) == "## Part 10"
        planned.run("falsify", "--yes")
        await ui.see("Falsify ✓")
        await ui.press("2")
    async with opened(planned) as ui:
        await ui.see("It fails now")
        await ui.press("1")
        assert line_of(ui) == "## Part 10"


@in_event_loop
async def test_the_plan_is_compared_with_the_version_that_was_reviewed(planned):
    async with opened(planned) as ui:
        await ui.press("=", see="no frozen or reviewed version")
        await ui.press("c")
        await ui.enter("Rename it")
        await ui.press("R", see="Changes requested")
        planned.edit("plan.md", "# Greeting", "# Welcome")
        await ui.see("its text is gone")
        await ui.press("=", see="Since it was last reviewed")
        rows = ui.text.split("\n")
        old = next(n for n, row in enumerate(rows) if "- # Greeting" in row)
        assert "Rename it" in rows[old + 2]


@in_event_loop
async def test_markup_escapes_and_wide_characters_are_text(project):
    project.write("[red]plan.md", "# [bold]T[/] \x1b[2J\n\n" + "漢字かな" * 30 + " end\n")
    async with opened(project, "[red]plan.md", size=(80, 24)) as ui:
        assert "[bold]T[/] \\x1b[2J" in ui.text
        assert "[red]plan.md" in ui.text
        assert ui.text.count("漢") == 30
        await ui.pilot.resize_terminal(140, 40)
        await ui.see("Outline")


@in_event_loop
async def test_keys_are_rebound_and_help_the_palette_and_themes_follow(planned, configure):
    configure("keys: {comment: m}\ntheme: light\n")
    async with opened(planned) as ui:
        assert "m comment" in ui.text
        await ui.press("m", see="Comment on plan.md:1")
        await ui.press("escape", see="Next: ")
        await ui.press("?", see="Keys in this view")
        await ui.press("q", "ctrl+p", *"Light or dark", see="Light or dark")
        await ui.until(lambda: ui.text.count("Light or dark") == 2)
        await ui.press("enter")
        await ui.until(lambda: ui.app.current_theme.dark)


@in_event_loop
async def test_the_list_of_plans_shows_stages_and_opens_one(built):
    async with driving(lambda: PlanList(Repository(built.root))) as ui:
        await ui.see("next: send the reviewers")
        await ui.press("enter", see="Assess 1/1")


@in_event_loop
async def test_a_plan_that_becomes_unreadable_shows_why_and_no_stale_green(built):
    async with opened(built) as ui:
        built.write("plan.md", "---\nallow: [\n---\n" + built.read("plan.md"))
        await ui.see("not valid YAML")
        assert "1/1" not in ui.text
