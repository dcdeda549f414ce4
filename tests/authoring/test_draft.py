from tests.support.project import GREETS, table
from tests.support.server import Reply
from workbench.plan.read import load_plan, parse_plan
from workbench.plan.rewrite import native_table


def test_a_foreign_plan_gains_a_table_only_once_accepted(project):
    original = "# P\r\n- [ ] Greets: `grep hello app.py | head -1`\r\n- [ ] Reads well\r\n"
    project.write("plan.md", original)
    before = project.work().contract
    assert "+| ID | Criterion" in project.run("draft").out
    assert project.read("plan.md") == original
    project.run("draft", "--yes")
    assert project.read("plan.md").startswith(original)
    assert (project.work().plan.dialect, project.work().contract) == ("native", before)


def test_every_sample_plan_keeps_its_checks_as_a_table(shared):
    for path in (shared / "plans").glob("*/*"):
        criteria = load_plan(path.parent, path.name).criteria
        again = parse_plan(native_table(criteria), "plan.md")
        assert not again.problems, path.name
        for old, new in zip(criteria, again.criteria, strict=True):
            assert (old.id, old.kind, old.expect) == (new.id, new.kind, new.expect)
            assert old.command == new.command or "\n" in old.command


def test_a_model_proposes_only_the_missing_checks(project, server):
    project.write("plan.md", table(GREETS, ("AC-2", "It waves")))
    checks = [{"id": name, "command": "grep wave app.py"} for name in ("AC-1", "AC-2")]
    server.script = lambda seen: Reply([("submit_checks", {"checks": checks})])
    assert project.run("draft", "--yes", "--json").json["proposed"] == ["AC-2"]
    commands = project.run("show", "--json").by_id("command")
    assert commands == {"AC-1": "grep hello app.py", "AC-2": "grep wave app.py"}
