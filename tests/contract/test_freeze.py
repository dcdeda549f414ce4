import random
import unicodedata

import pytest

from tests.support.project import GREETING, GREETS, table

ROWS = [("AC-1", "The café greets", "grep 'a  b' app.py", "café"), ("AC-2", "It waves", "false")]
TEST = "from app import greet\n\ndef test_greet():\n    assert greet('x') == 'hello x'\n"
PYTEST = ("AC-1", "It greets", "python -m pytest -q test_app.py", "1 passed")


def hash_of(project, text):
    project.write("plan.md", text)
    return project.work().contract.hash


@pytest.mark.parametrize(
    "saved",
    [
        table(*ROWS).replace("\n", "\r\n"),
        "\ufeff" + table(*ROWS),
        table(*ROWS).replace("The café", "The\xa0café").replace("| AC", "|\xa0AC"),
        unicodedata.normalize("NFD", table(*ROWS)),
        table(*ROWS).replace(" | ", "    |  "),
        table(*reversed(ROWS)),
        table((*ROWS[0], "", "pass", "`x` → `y`"), ROWS[1]),
    ],
    ids=["crlf", "bom", "no-break", "decomposed", "padded", "reordered", "verdicts"],
)
def test_the_hash_is_blind_to_how_the_plan_was_saved(project, saved):
    assert hash_of(project, saved) == hash_of(project, table(*ROWS))


def test_any_change_to_a_frozen_field_alters_the_hash(project):
    chance, seen = random.Random(3), {}
    for _ in range(150):
        row, front = [*ROWS[0], "change"], ["src/**", "test_a.py"]
        holder, index = chance.choice([(row, n) for n in range(5)] + [(front, 0), (front, 1)])
        at = chance.randrange(1, len(holder[index]))
        edited = holder[index][:at] + chance.choice("xZ9é") + holder[index][at:]
        holder[index] = "guard" if holder[index] == "change" else edited
        text = table(row, ROWS[1], front="allow: ['{}']\nprotect: ['{}']".format(*front))
        assert seen.setdefault(hash_of(project, text), text) == text
    assert len(seen) > 80
    assert hash_of(project, table(*ROWS).replace("a  b", "a b")) != hash_of(project, table(*ROWS))


def test_freeze_needs_a_falsify_that_held_for_these_criteria(project):
    project.write("plan.md", table(("AC-1", "It exists", "ls app.py")))
    assert "not been falsified" in project.run("freeze", code=1).err
    project.run("falsify", "--yes", code=1)
    assert "Already green: AC-1" in project.run("freeze", code=1).err
    project.write("plan.md", table(GREETS))
    assert "not been falsified" in project.run("freeze", code=1).err


def test_a_foreign_green_check_can_be_made_a_guard_and_that_is_frozen(project):
    project.write(
        "plan.md", "# P\n- [ ] Lint passes: `ls app.py`\n- [ ] `grep hello app.py` passes\n"
    )
    assert "--guard-green" in project.run("falsify", "--yes", code=1).out
    project.run("falsify", "--guard-green")
    project.run("freeze")
    kinds = {term.command: term.kind for term in project.work().state.frozen.contract.terms}
    assert kinds == {"ls app.py": "guard", "grep hello app.py": "change"}


def test_drift_is_a_word_diff_in_which_losses_stand_out(project):
    project.freeze(("AC-1", "It passes", "false", "12 passed"), ("AC-2", "It waves", "false"))
    project.write("plan.md", table(("AC-1", "It passes", "false", "passed")))
    shown = project.run("assess", code=1).out
    assert "AC-1 WEAKENED" in shown
    assert "[-12 -]passed" in shown
    assert "AC-2 REMOVED" in shown


def test_changes_outside_allow_block_and_their_revert_can_be_undone(project):
    project.relax_gate()
    project.freeze(front="allow: [app.py]")
    project.write("stray.txt", "an hour of work")
    project.implement()
    project.run("review")
    assert "Outside allow: stray.txt" in project.run("gate", code=1).out
    project.run("revert")
    assert not (project.root / "stray.txt").exists()
    project.run("revert", "--undo")
    assert project.read("stray.txt") == "an hour of work"


def test_renaming_the_plan_does_not_give_a_clean_state(built):
    (built.root / "plan.md").rename(built.root / "new.md")
    built.write("new.md", table(("AC-1", "Something easier", "false")))
    built.run("falsify", "new.md", "--yes")
    assert "workbench mv plan.md new.md" in built.run("freeze", "new.md", code=1).err
    assert built.run("mv", "plan.md", "new.md", "--json").json["drifted"]


def test_deleting_the_ledger_does_not_give_a_clean_state(built):
    built.edit("plan.md", "by name", "somehow")
    (built.root / ".workbench/ledger/plan.md.jsonl").unlink()
    assert built.run("status", "plan.md", "--json").json["drifted"]


def test_editing_a_ledger_line_is_reported(built):
    built.edit(".workbench/ledger/plan.md.jsonl", '"outcome":"fail"', '"outcome":"pass"')
    assert "does not match its hash" in built.run("assess", code=1).out


@pytest.mark.parametrize("catch_up", [("rebase", "main"), ("merge", "--no-edit", "main")])
def test_other_peoples_commits_stay_out_of_the_diff(project, catch_up):
    project.git("switch", "-qc", "feature")
    project.freeze()
    project.implement()
    project.commit()
    project.git("switch", "-q", "main")
    project.write("theirs.py", "x = 1\n")
    project.commit()
    project.git("switch", "-q", "feature")
    project.git(*catch_up)
    assert [change.path for change in project.work().change.files] == ["app.py"]


class TestFalsifyAt:
    @pytest.fixture
    def started(self, project):
        project.write("app.py", "def greet(name):\n    return ''\n")
        project.commit()
        project.write("app.py", GREETING)
        project.write("test_app.py", TEST)
        project.write("plan.md", table(PYTEST))
        project.commit()
        return project

    def test_it_runs_todays_tests_on_the_old_code_and_says_so(self, started):
        result = started.run("falsify", "--at", "HEAD~", "--yes", "--json")
        assert result.by_id("outcome") == {"AC-1": "fail"}
        assert started.run("freeze", "--json").json["retroactive"]
        assert "app.py" in [change.path for change in started.work().change.files]
        assert len(started.git("worktree", "list").splitlines()) == 1

    def test_a_missing_runner_is_no_red(self, started):
        started.edit("plan.md", "python -m pytest", "absent-runner")
        assert (
            "absent-runner: command not found"
            in started.run("falsify", "--at", "HEAD~", "--yes", code=3).err
        )

    def test_setup_needs_approval_and_prepares_the_copy(self, started):
        started.write(".workbench/config.yaml", "setup: touch prepared\n")
        started.edit("plan.md", "`python", r"`test ! -e prepared \|\| python")
        assert "touch prepared" in started.run("falsify", "--at", "HEAD~", code=2).err
        assert "1 failed" in started.run("falsify", "--at", "HEAD~", "--yes").out

    def test_a_path_that_leads_to_the_project_leads_to_the_copy(self, started, monkeypatch):
        monkeypatch.setenv("PYTHONPATH", str(started.root))
        check = "python -P -c 'import app; assert app.greet(\"x\")'"
        started.write("plan.md", table(("AC-1", "Greets", check)))
        result = started.run("falsify", "--at", "HEAD~", "--yes", "--json")
        assert result.by_id("outcome") == {"AC-1": "fail"}

    def test_a_red_that_names_no_test_needs_todays_work_to_be_green_in_the_copy(self, started):
        started.write("plan.md", table(("AC-1", "Greets", "python -c 'import absent'")))
        assert "prove nothing" in started.run("falsify", "--at", "HEAD~", "--yes", code=3).err
