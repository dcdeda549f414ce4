import csv

import pytest

from workbench.plan.read import load_plan, parse_plan

# Each of these runs one command expecting FAIL and then PASS, which is one criterion.
FAIL_PASS_PAIRS = {"superpowers/pi-extension-and-evals.md": 3}


def read(text, path="plan.md"):
    return [(each.command, each.kind) for each in parse_plan(text, path).criteria]


def test_the_sample_plans_give_their_labelled_counts(shared):
    with (shared / "plans/SOURCES.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 17
    for row in rows:
        plan, pairs = load_plan(shared / "plans", row["file"]), FAIL_PASS_PAIRS.get(row["file"], 0)
        commands = sum(bool(criterion.command) for criterion in plan.criteria)
        assert len(plan.criteria) + pairs == pytest.approx(int(row["criteria"]), rel=0.1), row[
            "file"
        ]
        assert commands + pairs == pytest.approx(int(row["with_command"]), rel=0.1), row["file"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            "- AC-2 It waits · check: `pytest -k w`\n  · expect: 1 passed",
            [("pytest -k w", "change")],
        ),
        ("done: lint is clean · check: `pnpm check` · kind: guard", [("pnpm check", "guard")]),
        ("| Command | What | # |\n|-|-|-|\n| `make a` | builds | AC-1 |", [("make a", "change")]),
        ('| Criterion | Cmd |\n|-|-|\n| builds | ["make", "a b"] |', [("make 'a b'", "change")]),
        ("- [ ] G1: builds\n  CHECK: cargo test\n  EXPECT: ok", [("cargo test", "change")]),
        (
            "Run: `npm test`\nExpected: FAIL\n\nRun: `npm test`\nExpected: PASS",
            [("npm test", "change")],
        ),
        (
            "### Automated Verification\n- [ ] Builds: `make`\n"
            "### Manual Verification\n- [ ] Press `Ctrl+M`",
            [("make", "change"), (None, "manual")],
        ),
        (
            "1. **Given** a tunnel, **When** I run `git push`, **Then** it closes",
            [(None, "manual")],
        ),
        ("#### Scenario: Empty\n- **WHEN** no files\n- **THEN** say so", [(None, "manual")]),
        ("- [ ] `rm -rf build` must never be suggested", [(None, "manual")]),
        ("Only prose here.", []),
    ],
)
def test_each_form(text, wanted):
    assert read(f"# Plan\n\n{text}\n") == wanted


def test_prd_json_tells_commands_from_prose():
    text = '{"userStories": [{"id": "US-1", "acceptanceCriteria": ["npm test", "It looks right"]}]}'
    assert read(text, "prd.json") == [("npm test", "change"), (None, "manual")]


def test_prose_is_a_note_and_a_tick_is_a_claim():
    [run] = parse_plan("Run: `make test`\nExpected: all tests pass\n", "p.md").criteria
    assert run.expect == ""
    assert "all tests pass" in run.term.text
    [box] = parse_plan("- [x] It builds\n", "p.md").criteria
    assert box.claim.status == "pass"


def test_ids_stay_when_items_are_added():
    before = parse_plan("- [ ] One\n- [ ] Two\n", "p.md").criteria
    after = parse_plan("- [ ] Zero\n- [ ] One\n- [ ] More\n- [ ] Two\n", "p.md").criteria
    assert [each.id for each in before] == [after[1].id, after[3].id]


def test_a_plan_without_criteria_says_what_was_looked_for_and_can_be_reviewed(project):
    project.write("plan.md", "# An idea\n\nOnly prose.\n")
    assert "Looked for a table" in project.run("show", "plan.md").out
    assert project.run("review", "plan.md", "--json").json["complete"]
