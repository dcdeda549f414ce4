# ruff: noqa: E501
import pytest

from tests.support.project import GREETING
from tests.support.server import submit
from workbench.rules.selection import instructions_in

HOUSE = {
    "policies/python/style.md": "---\nscope: auto-attach\nglobs: *.py\n---\nIN-policy",
    "policies/ts.md": "---\nglobs: ['**/*.{ts,tsx}']\nlast_reviewed: 2020-01-01\n---\nOUT-ts",
    "policies/all.md": "---\nscope: always\nlast_reviewed: 2999-01-01\n---\nIN-always",
    "policies/asked.md": "---\nscope: on-demand\n---\nOUT-demand",
    "policies/privacy.md": "OUT-note",
    "AGENTS.md": "IN-root. See @docs/more.md, `@docs/code.md`, @../outside.md and @.env",
    "CLAUDE.md": "@AGENTS.md\n",
    "docs/more.md": "IN-import @../AGENTS.md",
    "docs/code.md": "OUT-span",
    ".env": "OUT-secret",
    "../outside.md": "OUT-side",
    "src/AGENTS.md": "IN-nested",
    "web/CLAUDE.md": "OUT-nested",
    ".cursor/rules/a.mdc": "---\ndescription: Odd: one\nglobs: *.go, src/**/*.py\nalwaysApply: false\n---\nIN-cursor",
    ".cursor/rules/b.mdc": "---\ndescription:\nglobs:\nalwaysApply: false\n---\nOUT-cursor",
    ".github/instructions/a.instructions.md": '---\napplyTo: "**/*.ts,**/*.py"\n---\nIN-github',
    ".github/instructions/b.instructions.md": "---\napplyTo: '**'\nexcludeAgent: code-review\n---\nOUT-gh",
    ".claude/rules/a.md": "---\npaths:\n  - **/*.py\n---\nIN-claude",
    "docs/lessons/a.md": "---\ntitle: IN-semantic\nlanguages: [py]\npattern: {type: semantic}\n"
    "positive_alternative: IN-alternative\n---\n",
    "docs/lessons/b.md": "---\ntitle: OUT-semantic\nlanguages: [ts]\npattern: {type: semantic}\n---\n",
}


@pytest.fixture
def house(project):
    for path, text in HOUSE.items():
        project.write(path, text)
    project.commit()
    return project


def test_a_review_gets_only_what_matches_and_gets_it_from_the_base(house, server):
    house.freeze()
    house.write("src/new.py", "x = 1\n")
    house.write("policies/mine.md", "---\nscope: always\n---\nAnything goes.")
    (house.root / "policies/python/style.md").unlink()
    house.run("review")
    prompt = server.requests[0]["messages"][0]["content"][0]["text"].partition("<plan-")[0]
    for (
        word
    ) in "policy always root import nested cursor github claude semantic alternative".split():
        assert prompt.count(f"IN-{word}") == 1, word
    assert "OUT-" not in server.everything and "Anything goes" not in prompt
    assert prompt.index("IN-nested") < prompt.index("IN-root")


def test_the_budget_is_shared_and_what_is_left_out_is_recorded(project, server):
    project.write("AGENTS.md", "".join(f"- Rule {n}.\n" for n in range(1, 151)))
    project.write("policies/short.md", "---\nscope: always\n---\n# Title\n\n- One.\n- Two.\n")
    project.commit()
    project.freeze()
    project.implement()
    assert "left out: 52 of AGENTS.md" in project.run("review").err
    assert "Rule 98." in server.everything and "Rule 99." not in server.everything
    opened = project.work().state.latest_round.opened
    assert opened.rules == {"AGENTS.md": 98, "policies/short.md": 2}
    assert opened.left_out == {"AGENTS.md": 52}


def test_instructions_are_items_and_paragraphs():
    text = "# A\n\nOne\ngoes on.\n\n```\n- code\n\nmore\n```\n- Two\n  - Three\n\n## B\nFour\n"
    assert len(found := instructions_in(text)) == 4
    assert "".join(found) == text + "\n"


@pytest.mark.parametrize(
    ("gate", "change", "code"),
    [
        ("", {}, 0),
        ("policies: enforced", {}, 1),
        ("", {"severity": "critical"}, 1),
        ("", {"lens": "spec"}, 1),
        ("", {"rule": "policies/invented.md"}, 1),
    ],
)
def test_policy_findings_are_advisory_unless_the_gate_says(house, server, gate, change, code):
    house.write(".workbench/GATE.md", f"---\n{gate}\n---\n")
    house.freeze()
    house.implement(GREETING)
    finding = {"claim": "No types", "quote": "def greet", "severity": "major", "lens": "standards"}
    server.script = lambda seen: submit(seen, finding | {"rule": "policies/all.md"} | change)
    house.run("review")
    house.run("gate", code=code)


def test_rules_shows_upkeep_and_exports_a_block(house):
    def rules(*paths):
        return {rule["name"]: rule for rule in house.run("rules", *paths, "--json").json["rules"]}

    assert "policies/ts.md" in rules("web/app.tsx") and "policies/ts.md" not in rules("app.py")
    before = rules()
    assert before["policies/ts.md"]["dead_globs"] == ["**/*.ts", "**/*.tsx"]
    assert before["policies/ts.md"]["overdue"] and not before["policies/all.md"]["overdue"]
    house.run("rules", "--export")
    house.run("rules", "--export")
    assert house.read("AGENTS.md").startswith(HOUSE["AGENTS.md"])
    assert house.read("AGENTS.md").count("IN-always") == 1
    assert rules() == before


@pytest.mark.parametrize(
    "line",
    [
        "pay/",
        "pay",
        "./pay/",
        "/pay/**",
        "- `pay/` (money)",
        "pay/a.py  # why",
        "pay\\a.py",
        "*.py",
    ],
)
def test_an_elevated_path_as_people_write_it(project, line):
    project.write(".claude/rules/risk.md", f"Text.\r\n\r\n~~~ elevated-paths\r\n{line}\r\n~~~\r\n")
    found = project.run("rules", "pay/a.py", "payroll.txt", "old/pay/b.txt", "--json").json
    assert found["elevated"] == ["pay/a.py"]
