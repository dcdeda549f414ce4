import pytest

from tests.support.project import GREETING, GREETS, table
from tests.support.server import submit
from workbench.errors import BadInput
from workbench.gate.config import parse_gate
from workbench.gate.verdict import find_verdict
from workbench.review.bundle import Options
from workbench.review.round import review


def test_a_plan_pass_says_nothing_about_code(project, server):
    project.write("plan.md", table(GREETS))
    review(project.work(), Options())
    assert project.run("gate", "--json").json["scope"] == "plan"
    project.freeze()
    assert project.run("gate", "--json", code=3).json["scope"] == "code"


def test_a_clean_review_does_not_rescue_an_unverified_contract(project, server):
    project.freeze()
    project.write("app.py", GREETING)
    review(project.work(), Options())
    [blocker] = find_verdict(project.work()).blockers
    assert (blocker.kind, blocker.subjects) == ("unverified", ["AC-1"])
    assert blocker.message == "Unverified: AC-1."


def test_a_gate_changed_after_the_freeze_blocks_until_accepted(built):
    built.relax_gate()
    built.run("review")
    assert "the gate changed" in built.run("gate", code=1).out
    built.run("accept", "--reason", "there is no model here")
    built.run("gate")


def test_an_axis_has_its_own_allowance(project, server):
    project.write(".workbench/GATE.md", "---\naxes: {standards: {major: 1}}\n---\nOur prose.\n")
    project.freeze()
    project.implement()
    for lens, code in (("standards", 0), ("spec", 1)):
        finding = {"lens": lens, "severity": "major", "claim": lens, "quote": "def greet"}
        server.script = lambda seen, finding=finding: submit(seen, finding)
        review(project.work(), Options())
        assert "Our prose." in project.run("gate", code=code).out


def test_a_persons_critical_note_counts_until_it_is_resolved(built, server):
    review(built.work(), Options())
    [note] = built.run("note", "Wrong idea", "--severity", "critical", "--json").json["findings"]
    assert note["id"] in built.run("gate", code=1).out
    built.run("note", "--resolve", note["id"])
    built.run("gate")


def test_every_slice_needs_its_review(project, server):
    phases = (f"## Phase {n}\n- AC-{n} Greets · check: `grep hello app.py`\n" for n in (1, 2))
    project.write("plan.md", "# Plan\n" + "".join(phases))
    project.run("falsify", "--yes")
    project.run("freeze")
    project.implement()
    for name, verdict in (("1", "blocked"), ("2", "pass")):
        review(project.work(), Options(slice_name=name))
        assert find_verdict(project.work()).verdict == verdict


@pytest.mark.parametrize(
    "text",
    [
        "max: {critical: 0}\n",
        "---\nmaks: {}\n---\n",
        "---\nmax: {bad: 0}\n---\n",
        "---\nmax: {major: -1}\n---\n",
    ],
)
def test_a_gate_that_could_be_misread_is_refused(text):
    with pytest.raises(BadInput, match=r"GATE\.md"):
        parse_gate(text, "GATE.md")
