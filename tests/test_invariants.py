"""Each of the five invariants, refusing and allowing."""

import pytest

from tests.support.project import GREETING, GREETS, table
from tests.support.server import Reply, submit

FLAW = {"claim": "A missing name crashes the greeting", "quote": 'return "hello " + name'}


class TestNoFalseGreen:
    def test_a_claim_alone_is_refused(self, project):
        project.freeze()
        project.write("plan.md", table((*GREETS, "", "pass", "`grep hello app.py` → `hello`")))
        assert project.run("assess", "--json", code=1).by_id("verdict") == {"AC-1": "unverified"}
        project.run("verify", code=1)
        assert project.run("assess", "--json", code=1).by_id("verdict") == {"AC-1": "contradicted"}

    def test_a_run_on_other_code_is_refused(self, built):
        built.write("untracked.py", "x = 1\n")
        assert built.run("assess", "--json", code=1).by_id("verdict") == {"AC-1": "stale"}

    def test_a_run_of_nothing_is_refused(self, project):
        project.write("test_a.py", "import pytest\n\n@pytest.mark.skip\ndef test_a(): pass\n")
        project.write("plan.md", table(("AC-1", "It is tested", "pytest -q", "1")))
        result = project.run("verify", "--yes", "--json", code=1)
        assert result.by_id("outcome") == {"AC-1": "vacuous"}

    def test_a_real_pass_is_allowed_and_survives_a_commit(self, built):
        built.commit()
        assert built.run("assess", "--json").by_id("verdict") == {"AC-1": "verified"}


class TestNoSilentDrift:
    def test_an_edited_criterion_is_refused(self, built):
        built.edit("plan.md", "It greets by name", "It greets")
        assert built.run("assess", "--json", code=1).json["drifted"]
        assert "--reason" in built.run("freeze", code=1).err

    def test_a_refreeze_with_a_reason_is_allowed_and_the_reviewer_reads_it(self, built, server):
        built.edit("plan.md", "It greets by name", "It greets")
        built.run("verify")
        built.run("freeze", "--reason", "names were dropped from the brief")
        built.run("review")
        assert "names were dropped from the brief" in server.everything
        assert "AC-1 changed" in built.run("gate", code=1).out
        built.run("accept", "--reason", "agreed")
        built.run("gate")


class TestBlindReview:
    @pytest.fixture
    def snooped(self, project, server):
        project.write("GATE.md", "---\nmax: {critical: 0}\n---\nMARKER-in-the-gate\n")
        project.commit()
        project.freeze(front="drafter: MARKER-drafter")
        project.write("app.py", GREETING)
        evidence = "`grep hello app.py` → `MARKER-in-evidence`"
        project.write("plan.md", table((*GREETS, "", "pass", evidence)))
        paths = ["GATE.md", "./GATE.md", "plan.md", "app.py", ".workbench/ledger/plan.md.jsonl"]
        calls = [("read_file", {"path": path}) for path in paths]
        calls += [("list_files", {"path": ""}), ("grep", {"pattern": "MARK.*|."})]
        server.script = lambda seen: submit(seen) if seen.turn else Reply(calls)
        project.run("review")
        return server

    def test_the_gate_and_the_claims_are_refused(self, snooped):
        assert len(snooped.requests) == 2
        assert "MARKER" not in snooped.everything
        assert "GATE.md" not in snooped.requests[0].text + str(snooped.requests[1].results)

    def test_the_plan_and_the_code_are_allowed(self, snooped):
        _, _, plan, code, *_ = snooped.requests[1].results
        assert "It greets by name" in plan
        assert "def greet(name)" in code


class TestGateComesLast:
    @pytest.mark.parametrize(
        "reply", [Reply(status=400), Reply(stop="refusal"), Reply(text="Looks good to me.")]
    )
    def test_it_is_sealed_until_the_round_is_complete(self, built, server, reply):
        built.write("GATE.md", "---\nmax: [not even YAML\n---\nMARKER\n")
        server.script = lambda seen: reply
        assert built.run("review", "--json", code=3).json["complete"] is False
        result = built.run("gate", "--json", code=3)
        assert result.json["verdict"] == "sealed"
        assert "MARKER" not in result.text

    def test_it_opens_after_the_round_and_a_critical_finding_blocks(self, built, server):
        server.script = lambda seen: submit(seen, FLAW)
        [finding] = built.run("review", "--json").json["findings"]
        assert (finding["status"], finding["line"]) == ("open", 2)
        assert finding["id"] in built.run("gate", "--json", code=1).json["reasons"][0]

    def test_a_clean_round_passes(self, built, server):
        built.run("review")
        verdict = built.run("gate", "--json").json
        assert (verdict["verdict"], verdict["scope"]) == ("pass", "code")


class TestNothingLostNothingRun:
    def test_opening_a_repository_is_refused_every_command_and_request(self, project, server):
        project.write("plan.md", table(("AC-1", "It is made", "touch ran && false")))
        project.write(".workbench/config.yaml", "setup: touch ran\n")
        for command in ("list", "status", "show", "lint", "log", "findings", "open"):
            project.run(command)
        assert "touch ran" in project.run("falsify", code=2).err
        assert not (project.root / "ran").exists()
        assert not server.requests

    def test_an_approved_command_is_allowed_from_then_on(self, project):
        project.write("plan.md", table(GREETS))
        project.run("falsify", "--yes")
        assert project.run("falsify", "--json").by_id("outcome") == {"AC-1": "fail"}

    def test_a_note_outlives_reset_and_clean(self, built):
        built.commit()
        built.run("note", "Mind the empty name", "--on", "app.py:2", "--plan", "plan.md")
        built.git("reset", "--hard")
        built.git("clean", "-fdx")
        assert "Mind the empty name" in built.run("feedback").out
