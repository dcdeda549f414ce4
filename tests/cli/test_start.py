import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.project import Project, table
from workbench.cli.root import COMMANDS


def test_the_demo_tells_its_story_without_a_request(tmp_path, server):
    story = Project(tmp_path).run("demo").out
    beats = ["already green", "Frozen as", "contradicted", "edits the test", "✓ AC-2  pass"]
    beats += ["How the old test fails", "Weakened: ", "shell command", "BLOCKED", "PASS"]
    assert [story.index(beat) for beat in beats] == sorted(story.index(beat) for beat in beats)
    assert not server.requests


def test_init_and_new_write_templates_and_overwrite_nothing(project):
    project.run("init")
    project.edit(".workbench/GATE.md", "major: 0", "major: 1")
    project.run("init")
    assert "major: 1" in project.read(".workbench/GATE.md")
    project.run("new", "Rate-limit logins!")
    assert "placeholder" in project.run("lint", "plans/rate-limit-logins.md", code=1).out
    project.run("new", "Rate-limit logins!", code=2)


def test_no_template_asks_for_a_lock_on_tests():
    root = Path(__file__).parents[2]
    folders = (
        "contracts/templates",
        "contracts/examples",
        "plugin/skills",
        "workbench/demo/project",
    )
    for folder in folders:
        for file in filter(Path.is_file, (root / folder).rglob("*")):
            assert "protect" not in file.read_text(), file


def test_help_loads_nothing_heavy_and_every_command_has_its_own():
    names = [name for section in COMMANDS.values() for name in section]
    script = f"""
import sys
from workbench.cli.root import run
run(["--help"])
assert "msgspec" not in sys.modules
assert not any(run([name, "--help"]) for name in {names})
assert not {{"anthropic", "textual", "git", "rich"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# Café".encode("utf-16"), "plan.md:1: not UTF-8"),
        (b"---\nallow: [a\n---\n", "plan.md:3: not valid YAML"),
        (b"---\nallowed: [a]\n---\n", "plan.md:2: unknown key"),
        (b"x" * 10_000_001, "larger than 10 MB"),
    ],
    ids=["utf-16", "yaml", "key", "size"],
)
def test_a_bad_plan_is_named_with_its_cause(project, content, message):
    project.write("plan.md", content)
    assert message in project.run("show", "plan.md", "--json", code=2).json["error"]


def test_escape_sequences_stay_text(project):
    project.write("plan.md", table(("AC-1", "It \x1b[2Jclears \x9b", r"printf '\033c\007x'", "x")))
    shown = project.run("show").text + project.run("verify", "--yes").text
    shown += project.run("show", "--json").text
    assert "\\x1b[2Jclears" in shown
    assert not {"\x1b", "\x07", "\x9b"} & set(shown)


def test_without_a_repository_a_plan_can_be_read_but_not_run(tmp_path):
    folder = Project(tmp_path)
    folder.write("plan.md", table(("AC-1", "It runs", "false")))
    assert folder.run("show", "plan.md", "--json").by_id("command") == {"AC-1": "false"}
    assert "git init" in folder.run("verify", "plan.md", code=2).err


def test_a_plan_fresh_from_the_template_is_not_ready_to_falsify(project):
    project.run("new", "A plan")
    assert project.run("status", "--json").json["stage"] == "plan"
