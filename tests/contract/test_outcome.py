import json
import re
from pathlib import Path

import pytest

from tests.support.project import table
from workbench.contract.outcome import read_outcome, readable
from workbench.plan.expect import Expect, parse_expect

RUNS = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "data/runner-outputs.jsonl").read_text().splitlines()
]
DECIDABLE = [run for run in RUNS if run["decidable"]]


def outcome(run, **changes):
    run = run | changes
    return read_outcome(
        run["command"], run["exit"], readable(run["output"]), run.get("expect", Expect())
    )


def test_every_decidable_run_gets_its_exact_outcome_and_a_deciding_line():
    assert len(DECIDABLE) == 173
    assert [(r["runner"], r["case"]) for r in DECIDABLE if outcome(r).outcome != r["truth"]] == []
    assert all(outcome(run).line for run in DECIDABLE)


def test_the_rules_do_not_lean_on_durations_line_endings_or_the_command():
    for run in (run for run in DECIDABLE if run["runner"] not in ("shell", "npm")):
        output = re.sub(r"\d+\.\d+(?= ?m?s)", "17.25", run["output"]).replace("\n", "\r\n")
        found = outcome(run, output=output, command="make test").outcome
        assert (found == "pass") == (run["truth"] == "pass"), (run["runner"], run["case"])


def test_a_matching_expect_never_rescues_a_vacuous_run():
    for run in (run for run in DECIDABLE if run["truth"] == "vacuous"):
        assert outcome(run, expect=Expect(exit=run["exit"], pattern=".")).outcome == "vacuous"


def test_hidden_failures_fail_and_ordinary_pipes_keep_their_meaning(project):
    checks = {
        "ls missing | tail -1": "fail",
        "ls missing || true": "fail",
        "ls missing; echo $?": "fail",
        "ls app.py | tail -1": "pass",
        "yes | head -1": "pass",
        "yes | grep -q y": "pass",
        "grep absent app.py | wc -l": "pass",
        "! grep -q absent app.py": "pass",
        "no-such-program": "broken",
    }
    rows = [(f"AC-{n}", "It holds", check) for n, check in enumerate(checks)]
    project.write("plan.md", table(*rows))
    found = project.run("verify", "--yes", "--json", code=1).by_id("outcome")
    assert dict(zip(checks, found.values(), strict=True)) == checks


@pytest.mark.parametrize(
    ("command", "expect", "wanted"),
    [
        ("echo 12 passed", "2 passed", "fail"),
        ("echo version 1.2", r"/\d\.\d/", "pass"),
        ("exit 4", "exit 4", "pass"),
        ("true", "exit 4", "fail"),
        ("echo noise", "no output", "fail"),
        ("echo ready; false", "ready", "fail"),
    ],
)
def test_each_form_of_expect(project, command, expect, wanted):
    project.write("plan.md", table(("AC-1", "It holds", command, expect)))
    assert project.run("verify", "--yes", "--json", code=None).by_id("outcome") == {"AC-1": wanted}


def test_a_count_of_any_length_is_read():
    judged = read_outcome("make test", 0, f"Ran {'9' * 5000} tests in 1s\n\nOK\n", parse_expect(""))
    assert judged.outcome == "pass"


def test_a_count_of_skipped_tests_of_any_length_is_read():
    output = f"Ran 1 test in 1s\n\nOK (skipped={'9' * 5000})\n"
    assert read_outcome("make test", 0, output, parse_expect("")).outcome == "vacuous"
