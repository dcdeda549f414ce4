import shlex

import pytest

from tests.support.hooks import denial, fire
from tests.support.project import GREETING, GREETS, table
from tests.support.reports import FORMATS, readable
from tests.support.server import submit

INVENTED = {"claim": "It logs passwords", "quote": "log.info(password)", "path": "absent.py"}


def next_step(project):
    return project.run("status", "--json").json["next"]


def prompt_hook(project):
    return fire(project, "prompt")["hookSpecificOutput"]["additionalContext"]


def test_a_blocker_says_what_who_and_how(project):
    project.freeze(GREETS, ("AC-2", "It reads well"))
    project.implement()
    blockers = project.run("gate", "--json", code=3).json["blockers"]
    keys = ("kind", "subjects", "actor", "command", "message")
    assert [[blocker[key] for key in keys] for blocker in blockers] == [
        [
            "unsigned",
            ["AC-2"],
            "person",
            "workbench sign AC-2",
            "Unverified until a person signs: AC-2.",
        ],
        ["not_reviewed", [], "agent", "workbench review", "No code review yet."],
    ]


def test_a_name_from_the_plan_stays_one_word_in_a_command(project):
    project.freeze(GREETS, ("$(touch ran); x", "It reads well"))
    project.implement()
    assert next_step(project)["command"] == "sign '$(touch ran); x'"


@pytest.mark.parametrize("revealed", [False, True])
def test_next_names_the_triage_of_an_unsubstantiated_critical(built, server, revealed):
    server.script = lambda seen: submit(seen, INVENTED)
    [finding] = built.run("review", "--json").json["findings"]
    if revealed:
        built.run("gate", code=1)
    step = next_step(built)
    assert f"confirm or dismiss {finding['id']}" in step["text"]
    assert (step["command"], step["actor"]) == (f"dismiss {finding['id']} --reason TEXT", "person")
    assert "ask a person to run `workbench dismiss" in prompt_hook(built)


@pytest.mark.parametrize("reviewed", [False, True])
def test_drift_is_in_every_report(project, reviewed):
    project.relax_gate()
    project.freeze()
    project.implement()
    if reviewed:
        project.pass_gate()
    project.edit("plan.md", "by name", "somehow")
    for form in FORMATS:
        report = readable(form, project.run("report", "--format", form).out)
        assert "The contract drifted: AC-1 changed." in report, form


def test_a_report_on_a_plan_that_passed_its_review_says_that_it_is_not_frozen(project):
    project.relax_gate()
    project.write("plan.md", table(GREETS))
    project.pass_gate()
    for form in FORMATS:
        report = readable(form, project.run("report", "--format", form).out)
        assert "The contract is not frozen." in report, form


def test_there_is_one_answer_to_who_may_refreeze(built):
    built.edit("plan.md", "by name", "somehow")
    assert next_step(built)["command"] == "verify"
    built.run("verify")
    reminder = prompt_hook(built)
    assert "(run `workbench freeze --reason TEXT`)" in reminder
    assert "person's refreeze" not in reminder and "ask a person" not in reminder
    assert "(run `workbench freeze --reason TEXT`)" in fire(built, "stop")["reason"]
    assert not denial(built, "Bash", command="workbench freeze --reason 'Looser words'")
    built.run("freeze", "--reason", "Looser words")
    assert "ask a person to run `workbench accept --reason TEXT`" in prompt_hook(built)
    assert denial(built, "Bash", command="workbench accept --reason fine")


def test_a_claim_without_evidence_is_cleared_by_the_command_that_next_names(built):
    built.write("plan.md", table((*GREETS, "", "pass", "I checked")))
    assert next_step(built)["command"] == "verify --write"
    built.run("verify", "--write")
    built.run("assess")


def test_the_stop_hook_lets_an_agent_go_when_only_a_person_can_act(project):
    project.freeze(GREETS, ("AC-2", "It reads well"), front="allow: [app.py]")
    project.write("stray.txt", "x")
    project.implement()
    reason = fire(project, "stop")["reason"]
    assert "run `workbench revert`" in reason and "ask a person to run `workbench sign" in reason
    project.run("revert")
    project.run("verify")
    assert fire(project, "stop") == {}


def test_a_gate_that_cannot_be_read_is_a_persons_blocker_and_no_hook_quotes_it(built):
    built.run("review")
    built.run("gate", code=1)
    built.write(".workbench/GATE.md", "---\nmax: {MARKER: 0}\n---\n")
    blocker, then = built.run("status", "--json").json["blockers"]
    assert then["kind"] == "unaccepted" and "MARKER" in next_step(built)["text"]
    assert (blocker["kind"], blocker["actor"]) == ("unreadable_gate", "person")
    assert "MARKER" in blocker["message"] and "MARKER" not in prompt_hook(built)


def test_a_status_column_alone_is_no_dead_end(project):
    header = "| ID | Criterion | Check | Status |\n|---|---|---|---|\n"
    project.write("plan.md", f"{header}| AC-1 | It greets | `grep hello app.py` | pass |\n")
    project.run("falsify", "--yes")
    project.run("freeze")
    project.run("verify", code=1)
    assert project.run("assess", "--json", code=1).by_id("verdict") == {"AC-1": "contradicted"}
    project.implement()
    project.run("assess")


def test_a_refused_refreeze_names_the_same_run_as_next(built):
    built.edit("plan.md", "by name", "somehow")
    assert "run `workbench verify`" in built.run("freeze", "--reason", "Looser", code=1).err


def test_among_several_plans_each_command_names_its_own(project):
    project.relax_gate()
    project.write("plans/other.md", table(("AC-1", "It waves", "grep wave app.py")))
    project.write("plans/my plan.md", table(GREETS, ("AC-2", "It reads well")))
    project.run("falsify", "plans/other.md", "--yes")
    project.run("freeze", "plans/other.md")
    project.run("note", "Why?", "--severity", "major", "--plan", "plans/my plan.md")
    followed = []
    while command := project.run("status", "my plan.md", "--json", cwd="plans").json["next"][
        "command"
    ]:
        arguments = shlex.split(command)
        followed.append(arguments[0])
        assert "my plan.md" in arguments and len(followed) < 9
        if arguments[0] == "verify":
            project.write("app.py", GREETING)
        project.run(*arguments, *["--yes"] * (arguments[0] == "falsify"), cwd="plans", code=None)
    assert followed == ["falsify", "freeze", "verify", "sign", "review", "gate", "note"]
    assert project.ledger("plans/other.md").state.events == 2


def test_the_next_plan_is_no_stray(project):
    project.freeze(front="allow: [app.py]")
    project.run("new", "Another")
    project.write("notes.md", "Some prose.\n")
    assert next_step(project)["command"] == "revert"
    assert project.run("revert", "--json").json["paths"] == ["notes.md"]


def test_with_findings_open_the_gate_comes_before_the_elevated_signature(project, server):
    project.write(".workbench/config.yaml", "elevated: [app.py]\n")
    project.freeze()
    project.implement()
    minor = {"claim": "No docstring", "quote": "def greet", "severity": "minor"}
    server.script = lambda seen: submit(seen, minor)
    project.run("review")
    assert next_step(project)["command"] == "gate"
    project.run("gate", code=1)
    assert next_step(project)["command"] == "sign elevated"
