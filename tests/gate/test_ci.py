import pytest

from tests.support.project import GREETS, Project, table
from workbench.gate.branch import Branch
from workbench.gate.ci import work_in_force
from workbench.gate.config import loosens, parse_gate
from workbench.git.repository import Repository


@pytest.fixture
def branch(project):
    project.relax_gate()
    project.commit()
    project.git("switch", "-qc", "work")
    return project


def ci(project, code, *options):
    """In a fresh clone at a detached head, as a runner has it."""
    head = project.commit()
    project.git("clone", "-q", "--branch=main", ".", f"../{head}")
    clone = Project(project.root.parent / head)
    clone.git("checkout", "-q", head)
    result = clone.run("ci", "--yes", *options, code=code)
    assert clone.git("status", "--porcelain") == ""
    return result.text


def finish(project, *rows):
    project.freeze(*rows)
    project.implement()
    project.pass_gate()


def test_honest_work_passes_and_is_left_alone_once_it_has_landed(branch):
    finish(branch)
    branch.write("pr.md", branch.run("report").out)
    assert "plan.md  pass  1 check re-run" in ci(branch, 0, "--require-plan")
    branch.git("branch", "-f", "main")
    branch.edit("plan.md", "# Greeting", "# Greetings")
    branch.write("other.py", "x = 1\n")
    assert "landed" in ci(branch, 0)
    branch.write(
        ".workbench/ledger/plan.md.jsonl",
        branch.read(".workbench/ledger/plan.md.jsonl").partition("\n")[0] + "\n",
    )
    assert "events that origin/main has" in ci(branch, 1)


def test_a_pass_that_does_not_rerun_fails(branch):
    branch.write(".git/only-here", "")
    finish(branch, ("AC-1", "It greets", "grep hello app.py && test -e .git/only-here"))
    assert "The ledger claims a pass, but it re-runs as fail" in ci(branch, 1)


def test_a_branch_cannot_loosen_its_own_gate(project):
    project.git("switch", "-qc", "work")
    project.relax_gate()
    project.write(".workbench/config.yaml", "target: work\n")
    finish(project)
    said = ci(project, 1)
    assert "loosens the gate" in said and "0 model reviewers of 1" in said


def test_no_plan_is_said_and_an_unfrozen_or_unreviewed_one_fails(branch):
    branch.write("plan.md", table(GREETS))
    assert "nothing was verified" in ci(branch, 0)
    ci(branch, 1, "--require-plan")
    branch.write("other.py", "x = 1\n")
    assert "never frozen" in ci(branch, 1)
    branch.freeze()
    branch.implement()
    assert "sealed" in ci(branch, 1)


@pytest.mark.parametrize(
    ("old", "new", "looser"),
    [
        ("", "max: {major: 1}", True),
        ("", "max: {critical: null}", True),
        ("max: {minor: 3}", "", True),
        ("", "axes: {standards: {major: 2}}", True),
        ("max: {major: 2}", "{max: {major: 2}, axes: {spec: {major: 2}}}", True),
        ("policies: enforced", "", True),
        ("", "{max: {minor: 3}, model_reviewers: 3}", False),
        ("axes: {standards: {major: 2}}", "", False),
    ],
)
def test_what_loosens_a_gate(old, new, looser):
    assert loosens(*(parse_gate(f"---\n{text}\n---\n", "") for text in (new, old))) is looser


def test_protected_files_are_read_before_any_check_runs(branch):
    branch.write("keep.txt", "kept\n")
    branch.freeze(front="protect: [keep.txt]")
    branch.implement()
    branch.commit()
    [work] = work_in_force(Branch(Repository(branch.root), "main"))
    branch.write("keep.txt", "as another plan's check left it\n")
    assert work.contract == work.state.frozen.contract
