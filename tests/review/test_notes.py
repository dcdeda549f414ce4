import random

from tests.support.project import GREETING
from workbench.review.notes import Anchors


def test_a_note_follows_its_text_through_edits_elsewhere():
    chance = random.Random(11)
    for _ in range(100):
        lines = [f"line {n}" if n % 5 else "pass" for n in range(40)]
        line = chance.randrange(3, 38)
        note = Anchors("a.py", "\n".join(lines)).new_note("me", line)
        above = [chance.choice(["pass", "new"]) for _ in range(chance.randrange(12))]
        placed = Anchors("a.py", "\n".join([*above, *(f"  {each}" for each in lines)])).place(note)
        assert (placed.line, placed.gone) == (line + len(above), False)


def test_a_note_is_flagged_and_kept_when_its_text_is_gone(built):
    built.run("note", "Use an f-string", "--on", "app.py:2")
    built.write("app.py", "\n" + GREETING)
    assert "## app.py:3 (minor)" in built.run("feedback").out
    built.write("app.py", "pass\n")
    assert "this text has since changed" in built.run("feedback").out


def test_filling_in_a_verdict_does_not_take_a_notes_text_away(project):
    project.freeze()
    project.run("note", "Too loose", "--on", "plan.md:7")
    project.implement()
    assert "## plan.md:7 (minor)" in project.run("feedback").out
