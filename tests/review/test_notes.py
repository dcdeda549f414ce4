import random
import subprocess
import sys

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


def test_a_draft_is_recovered_once_its_typist_is_dead_even_if_not_yet_reaped(built):
    typing = (
        "import pathlib, time; from workbench.review.drafts import *\n"
        "note = Noted('N-1', 'Half a thought', 'minor', '')\n"
        "keep_draft(Repository(pathlib.Path()), 'plan.md', note)\n"
        "print(flush=True); time.sleep(99)"
    )
    command = [sys.executable, "-c", typing]
    with subprocess.Popen(command, cwd=built.root, stdout=subprocess.PIPE) as typist:
        typist.stdout.readline()
        while_alive = built.run("feedback").out
        typist.kill()
        typist.stdout.read()
        assert "Half a thought" in built.run("feedback").out and "Half" not in while_alive
