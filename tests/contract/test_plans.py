from tests.support.project import GREETS, table


def test_use_picks_among_several_and_close_lets_go(project):
    project.freeze(plan="a/spec.md")
    project.freeze(("AC-7", "It waves", "grep wave app.py"), plan="b/spec.md")
    assert "a/spec.md, b/spec.md" in project.run("status", code=2).err
    project.run("use", "spec.md", cwd="b")
    assert project.run("status", "--json").json["plan"] == "b/spec.md"
    project.run("close")
    assert project.run("status", "--json").json["plan"] == "a/spec.md"
    stages = {plan["path"]: plan["stage"] for plan in project.run("list", "--json").json["plans"]}
    assert stages == {"a/spec.md": "assess", "b/spec.md": "closed"}


def test_mv_takes_the_evidence_along(built):
    assert built.run("mv", "plan.md", "docs/new.md", "--json").by_id("verdict") == {
        "AC-1": "verified"
    }
    events = [event["type"] for event in built.run("log", "--json").json["events"]]
    assert events == ["falsify", "frozen", "verify", "moved"]


def test_auto_decided_choices_are_accepted_or_changed(project):
    project.write("plan.md", table(GREETS) + "\n## Auto-decided\n- Use English\n- Lower case\n")
    first, second = (each["id"] for each in project.run("decide", "--json").json["decisions"])
    project.run("decide", first)
    states = project.run("decide", second, "--instead", "Title case", "--json").json["decisions"]
    assert [each["state"] for each in states] == ["accepted", "instead: Title case"]
    assert "Instead: Title case" in project.run("feedback").out
