"""Plans whose tasks are in tags."""

import pytest

from workbench.plan.read import load_plan, parse_plan


def task(verify, name="Task 1: Greet by name"):
    return f'<task type="auto">\n  <name>{name}</name>\n  <verify>{verify}</verify>\n</task>\n'


def criteria_of(text):
    plan = parse_plan(text, "01-PLAN.md")
    assert plan.dialect == "gsd"
    return plan.criteria


@pytest.mark.parametrize(
    ("verify", "command", "expect"),
    [
        ("pytest -k greet", "pytest -k greet", ""),
        ("`greeter check`", "greeter check", ""),
        ("\n    make lint\n    make test\n  ", "make lint && make test", ""),
        ("<automated>greeter check</automated><manual>Look</manual>", "greeter check", ""),
        ("\n    <automated>`make test`</automated>\n  ", "make test", ""),
        ("make &amp;&amp; wc &lt; a &gt; &quot;b&quot;", 'make && wc < a > "b"', ""),
        ("grep '&amp;lt;' page.html", "grep '&lt;' page.html", ""),
        ("make a && make b < in", "make a && make b < in", ""),
        ("`python app.py` prints `hello`", "python app.py", "hello"),
    ],
)
def test_a_verify_tag_gives_its_command(verify, command, expect):
    [criterion] = criteria_of(task(verify))
    assert (criterion.command, criterion.expect) == (command, expect)
    assert (criterion.text, criterion.kind) == ("Greet by name", "change")


@pytest.mark.parametrize(
    ("verify", "note"),
    [
        ("The page\n    looks right", "The page looks right"),
        ("make sure that it greets", "make sure that it greets"),
        ("Do not run `make clean`", "Do not run `make clean`"),
        ("<automated>MISSING: no test yet</automated>", "MISSING: no test yet"),
        ("<automated></automated>", ""),
    ],
)
def test_prose_is_manual(verify, note):
    [criterion] = criteria_of(task(verify))
    assert (criterion.command, criterion.kind, criterion.note) == (None, "manual", note)


def test_prose_after_a_command_is_a_note():
    [criterion] = criteria_of(task("`make test` shows two new tests"))
    assert (criterion.command, criterion.note) == ("make test", "shows two new tests")


def test_without_a_task_name_the_words_are_the_criterion():
    [criterion] = criteria_of("<verify>It looks right</verify>\n")
    assert (criterion.text, criterion.note) == ("It looks right", "")


def test_each_criterion_has_its_own_task_and_lines():
    criteria = criteria_of(task("make a") + "\n" + task("\nmake b\n", "Task 2 - Say goodbye"))
    assert [(c.text, c.line, c.end) for c in criteria] == [
        ("Greet by name", 3, 3),
        ("Say goodbye", 8, 10),
    ]


def test_only_the_boxes_inside_verification_count():
    criteria = criteria_of(
        "- [ ] Before\n\n<verification>\n- [x] `make test` passes\n- A remark\n"
        "- [ ] It reads well\n</verification>\n\n- [ ] After\n"
    )
    assert [(c.text, c.command) for c in criteria] == [
        ("`make test` passes", "make test"),
        ("It reads well", None),
    ]
    assert criteria[0].claim.status == "pass"
    assert criteria[1].claim is None


def test_tags_inside_a_fence_are_examples():
    example = f"```xml\n{task('make example', 'An example')}```\n"
    [criterion] = criteria_of(f"<name>Real</name>\n\n{example}\n<verify>make real</verify>\n")
    assert (criterion.text, criterion.command) == ("Real", "make real")
    assert parse_plan(example, "01-PLAN.md").criteria == []


def test_an_unclosed_tag_is_no_criterion():
    assert len(criteria_of(task("make a") + "<verify>make b\n")) == 1


def test_a_tagged_plan_is_shown_and_falsified(project):
    plan = ".planning/01-PLAN.md"
    greets = task("<automated>test -f app.py &amp;&amp; grep hello app.py</automated>")
    project.write(plan, f"---\nwave: 1\n---\n{greets}{task('It sounds kind', 'Tone')}")
    shown = project.run("show", plan, "--json").json
    assert shown["dialect"] == "gsd"
    checked, manual = shown["criteria"]
    assert checked["command"] == "test -f app.py && grep hello app.py"
    assert manual["kind"] == "manual"

    assert "The checks can fail" in project.run("falsify", plan, "--yes").out
    project.write("app.py", "print('hello')\n")
    assert checked["id"] in project.run("falsify", plan, "--yes", code=1).text


def test_a_validation_file_has_no_tags_and_is_read_as_tables(shared):
    plan = load_plan(shared / "plans", "gsd/godot-mcp-01-VALIDATION.md")
    assert plan.dialect == "table"
    assert [criterion.kind for criterion in plan.criteria] == ["change"] * 8 + ["manual"] * 2
