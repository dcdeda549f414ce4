"""A slice is the same slice, however its name is typed."""

import pytest

from tests.support.project import GREETING
from tests.support.server import Reply, submit

PLAN = """\
# Greeting

## Acceptance Contract

| ID | Criterion | Check | Slice |
|---|---|---|---|
| AC-1 | It greets | `grep hello app.py` | Phase 1 |
| AC-2 | It takes a name | `grep name app.py` | Phase 2 |
"""


@pytest.fixture
def sliced(project):
    project.write("plan.md", PLAN)
    project.run("falsify", "plan.md", "--yes")
    project.run("freeze", "plan.md")
    project.implement()
    return project


def next_command(project):
    return project.run("status", "--json").json["next"]["command"]


@pytest.mark.parametrize(
    "spellings", [["1"] * 6, ["1", "phase 1", "Phase 1", "1", "phase 1", "Phase 1"]]
)
def test_the_loop_stops_after_three_rounds_of_one_slice(sliced, spellings):
    results = [sliced.run("review", "--slice", name, code=None) for name in spellings]
    assert [result.code for result in results] == [0, 0, 0, 1, 1, 1]
    assert all("3 rounds have gone by" in result.err for result in results[3:])
    assert [done.opened.slice for done in sliced.work().state.complete_rounds] == ["Phase 1"] * 3


def test_a_stopped_slice_does_not_stop_another(sliced):
    for name in ("1", "phase 1", "Phase 1"):
        sliced.run("review", "--slice", name)
    assert next_command(sliced) == "review --slice 'Phase 2'"
    sliced.run("review", "--slice", "2")
    sliced.run("review", "--slice", "1", code=1)


def test_status_names_continue_and_continue_allows_more(sliced):
    for name in ("1", "phase 1", "Phase 1"):
        sliced.run("review", "--slice", name)
    sliced.implement(GREETING + "\n")
    assert next_command(sliced) == "continue"
    sliced.run("continue")
    assert next_command(sliced) == "review --slice 'Phase 1'"
    sliced.run("review", "--slice", "1")


def test_a_failed_round_retried_under_another_spelling_keeps_its_reviewers(sliced, server):
    reviewers = ("--reviewer", "anthropic:one", "--reviewer", "anthropic:two")
    server.script = lambda seen: Reply(status=400) if seen["model"] == "two" else submit(seen)
    sliced.run("review", "--slice", "1", *reviewers, code=3)
    server.script = submit
    server.requests.clear()
    retried = sliced.run("review", "--slice", "phase 1", *reviewers, "--json").json
    assert (retried["round"], retried["complete"]) == (1, True)
    assert [seen["model"] for seen in server.requests] == ["two"]
