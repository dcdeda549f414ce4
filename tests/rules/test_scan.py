import random
import re
import subprocess
from pathlib import Path

import pytest
import textual

from tests.support.project import GREETING
from tests.support.server import submit
from workbench.errors import BadInput
from workbench.patterns import compile_pattern
from workbench.rules.lessons import load_folder
from workbench.rules.scan import lines_matching

LESSON = (
    "---\ntitle: No {0}\nlanguages: [python]\npattern: {{type: syntactic, regex: '{0}'}}\n{1}---\n"
)


def found(project, *args, code=1):
    rows = project.run("scan", *args, "--json", code=code).json["findings"]
    return [(row["lesson"], row["path"], row["line"]) for row in rows]


def test_the_sample_lessons_find_what_grep_finds(project, shared):
    source, expected = Path(textual.__file__).parent, set()
    for lesson in load_folder(shared / "lessons", "").usable:
        if lesson.pattern.type == "syntactic" and lesson.applies_to("python"):
            only = [] if lesson.applies_to("") else ["--include=*.py", "--include=*.pyi"]
            grep = ["grep", "-rnIP", *only, "-e", lesson.pattern.regex, source]
            lines = subprocess.run(grep, capture_output=True, text=True).stdout.split("\n")[:-1]
            expected |= {(lesson.name, x.split(":")[0], int(x.split(":")[1])) for x in lines}
    assert len(expected) > 50
    assert sorted(found(project, source, "--lessons", shared / "lessons")) == sorted(expected)
    complaints = project.run("scan", "app.py", "--lessons", shared / "lessons", code=2).err
    assert re.findall(r"invalid lesson .*/(\d+)-.*md:(\d+)", complaints) == [("0022", "10")]


def test_searching_the_whole_text_equals_searching_each_line():
    rng = random.Random(7)
    parts = [
        "a",
        "b",
        "^",
        "$",
        r"\s*",
        r"\s",
        "[^a]+",
        r"(?!\s)",
        r"(?<!\W)",
        r"\A",
        ".*",
        r"\s*+",
    ]
    for _ in range(4000):
        pattern = "".join(rng.choices(parts, k=rng.randint(1, 4)))
        lines = ["".join(rng.choices("ab ", k=rng.randint(0, 3))) for _ in range(5)]
        expected = [(n, x) for n, x in enumerate(lines, 1) if compile_pattern(pattern).search(x)]
        assert list(lines_matching(pattern, "\n".join(lines) + "\n")) == expected, (pattern, lines)


def test_only_changed_lines_by_default_and_a_new_file_is_a_new_check(project):
    project.write("src/old.py", "print(1)\n")
    project.commit()
    project.git("switch", "-qc", "work")
    project.write("src/old.py", "print(1)\nprint(2)\n")
    project.commit()
    project.write("src/new.py", "print(3)\n")
    project.write("src/other.js", "print(4)\n")
    assert found(project, code=0) == []
    project.write("docs/lessons/prints.md", LESSON.format("print", "fix: Log it.\n"))
    project.write("docs/lessons/broken.md", "---\ntitle: x\npattern: [\n---\n")
    project.write("docs/lessons/README.md", "Just a note.\n")
    assert found(project) == [("prints", "src/new.py", 1), ("prints", "src/old.py", 2)]
    result = project.run("scan", "old.py", code=1, cwd="src")
    assert "old.py:1: major No print [prints] Fix: Log it." in result.out
    assert "broken.md:4" in result.err and "README" not in result.err


def test_a_catastrophic_pattern_is_named_and_never_clean(project):
    project.write("lessons/slow.md", LESSON.format("^(a|a)*(a+)+$", ""))
    project.write("app.py", ("a" * 60 + "!\n") * 500)
    assert (
        "slow.md: its regex hangs" in project.run("scan", ".", "--lessons", "lessons", code=3).err
    )


@pytest.mark.parametrize(
    ("example", "code"),
    [("{bad: eval(), good: x}", 0), ("{bad: x}", 1), ("{bad: eval, good: eval}", 1)],
)
def test_a_pattern_is_proved_by_its_examples(project, example, code):
    project.write(".workbench/lessons/e.md", LESSON.format("eval", f"example: {example}\n"))
    rows = project.run("lessons", "check", "--json", code=code).json["lessons"]
    assert len(rows) > 20
    assert [row["lesson"] for row in rows if not row["holds"]] == ["e"] * code


def test_the_built_in_lessons_are_quiet_on_real_code(project):
    ours = Path(__file__).parents[2] / "workbench"
    hits = found(project, Path(textual.__file__).parent, ours, code=None)
    assert len(hits) <= 2, hits


def test_a_confirmed_finding_becomes_a_lesson_on_a_branch(built, server):
    server.script = lambda seen: submit(
        seen, {"claim": "None crashes it", "quote": 'return "hello " + name'}
    )
    [finding] = built.run("review", "--json").json["findings"]
    built.run("lessons", "draft", finding["id"], code=1)
    built.run("confirm", finding["id"])
    built.write("app.py", GREETING.replace("+ name", "+ str(name)"))
    before = built.git("status", "--porcelain")
    assert "spares the mended code" in built.run("lessons", "draft", finding["id"], "--branch").out
    assert built.git("status", "--porcelain") == before
    built.git("merge", "lesson/none-crashes-it")
    assert f"origin: {finding['id']} at app.py:2" in built.read(
        ".workbench/lessons/none-crashes-it.md"
    )
    built.write("other.py", "def bye(name):\n    return 'bye '+name\n")
    assert found(built, "app.py", "other.py") == [("none-crashes-it", "other.py", 2)]
    built.run("lessons", "check")


@pytest.mark.parametrize("pattern", ["(?:(?:ab{1000}){1000}){1000}", "a{" + "9" * 5000 + "}"])
def test_a_pattern_that_would_fill_the_memory_is_refused(pattern):
    with pytest.raises(BadInput, match="repeats more than"):
        compile_pattern(pattern)
