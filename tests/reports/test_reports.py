import json
import os
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt

from tests.support.project import GREETS
from tests.support.reports import FORMATS, readable
from tests.support.server import submit
from tests.support.shop import BIG, TEST

HOSTILE = "<script>alert(1)</script> ![x](http://x.invalid) @team | \x1b[2J {0}"


@pytest.fixture
def reviewed(project, server):
    project.write(".workbench/GATE.md", "---\nmax: {minor: 77}\n---\nMARKER\n")
    project.freeze(GREETS, ("AC-2", f"It is <b>shown</b> {os.environ['ANTHROPIC_API_KEY']}"))
    project.edit("plan.md", "by name", "by first name")
    project.run("falsify")
    project.run("freeze", "--reason", "Clearer wording")
    project.write("plan.md", project.read("plan.md") + "\n## Auto-decided\n\n- Use English.\n")
    project.implement()
    server.script = lambda seen: submit(seen, {"claim": HOSTILE, "quote": "def greet"})
    return project


def reports(project):
    return {form: project.run("report", "--format", form).out for form in FORMATS}


def test_the_gate_shows_only_once_the_review_is_complete(reviewed):
    for text in reports(reviewed).values():
        assert "MARKER" not in text and "at most 77" not in text
    reviewed.run("review")
    found = reports(reviewed)
    assert "at most 77" in found["md"] and "MARKER" in found["html"]
    for fact in ("Clearer wording", "Use English", "AC-1", "claude-opus"):
        assert fact in found["md"] and fact in found["html"]


def test_foreign_text_stays_text_and_a_saved_report_is_recognised(reviewed, server):
    reviewed.run("review")
    tree = reviewed.work().change.tree
    for form, text in (found := reports(reviewed)).items():
        assert "\x1b" not in text and os.environ["ANTHROPIC_API_KEY"] not in text
        reviewed.write(f"saved-{form}.txt", text)
    assert reviewed.work().change.tree == tree
    for page in (found["html"], MarkdownIt().enable("table").render(found["md"])):
        assert "&lt;script&gt;" in page
        assert not any(tag in page for tag in ("<script", "<img", "<b>", "<a "))
    suite = ElementTree.fromstring(found["junit"])[0]
    assert [len(case) for case in suite] == [0, 1, 1]
    results = json.loads(found["sarif"])["runs"][0]["results"]
    assert [(each["ruleId"], each["level"]) for each in results] == [
        ("contract", "error"),
        ("spec", "error"),
        ("blocker/unsigned", "error"),
        ("blocker/unaccepted", "error"),
        ("blocker/findings", "error"),
    ]


def test_the_sarif_fits_its_schema(reviewed):
    if not (schema := os.environ.get("WORKBENCH_TEST_SARIF_SCHEMA")):
        pytest.skip("set WORKBENCH_TEST_SARIF_SCHEMA to the file of the SARIF 2.1.0 schema")
    [finding] = reviewed.run("review", "--json").json["findings"]
    reviewed.run("note", "On the whole plan")
    reviewed.run("dismiss", finding["id"], "--reason", "Not so")
    sarif = reviewed.run("report", "--format", "sarif").json
    jsonschema.validate(sarif, json.loads(Path(schema).read_text()))
    assert len(sarif["runs"][0]["results"]) == 5


def test_a_bent_test_is_a_failure_with_the_old_beside_the_new(open_shop):
    shop = open_shop().frozen()
    shop.edit(TEST, "== 54", f"== 49  # ``` {HOSTILE}")
    shop.edit(TEST, BIG, "\n\ndef test_none():\n    assert not total([])\n")
    shop.run("verify", code=1)
    found = reports(shop)
    facts = ["weakened", "-     assert total([49]) == 54", "+     assert total([49]) == 49"]
    facts += ["assert 49 == 54", "passes at the base too", "1 test unproven", "test_none"]
    facts += ["1 test removed", "test_big"]
    for form, report in found.items():
        assert "\x1b" not in report
        text = readable(form, report).replace("\\[", "[").replace("\\]", "]")
        assert [fact for fact in facts if fact not in text] == [], form
    for page in (found["html"], MarkdownIt().render(found["md"])):
        assert not any(tag in page for tag in ("<script", "<img", "<a "))
    assert "assert 49 == 54" in ElementTree.fromstring(found["junit"]).find(".//failure").text
    first = json.loads(found["sarif"])["runs"][0]["results"][0]
    assert first["level"] == "error" and "assert 49 == 54" in first["message"]["text"]


def test_proven_tests_are_listed(open_shop):
    shop = open_shop().frozen()
    shop.fix()
    shop.run("verify")
    for report in reports(shop).values():
        assert "proven" in report and f"{TEST}::test_small" in report


def test_every_accepted_test_is_still_shown_with_its_own_reason(open_shop):
    shop = open_shop().frozen()
    for fee, old, new in ((6, "== 54", "== 55"), (7, "== 55", "== 56")):
        shop.fix()
        shop.edit("cart.py", "(5 if", f"({fee} if")
        shop.edit(TEST, old, new)
        shop.run("verify", code=1)
        shop.run("accept", "--reason", f"The fee is {fee}")
    shop.write("cart.py", shop.read("cart.py") + "# Later work.\n")
    shop.run("verify")
    found = reports(shop)
    facts = ["The fee is 6", "assert 55 == 54", "The fee is 7", "assert 56 == 55"]
    for form, report in found.items():
        places = [readable(form, report).index(fact) for fact in facts]
        assert places == sorted(places), form
    assert ElementTree.fromstring(found["junit"])[0][0].find("failure") is None
    results = json.loads(found["sarif"])["runs"][0]["results"]
    assert not any("The fee is" in each["message"]["text"] for each in results)
