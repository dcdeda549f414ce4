"""A branch's change is reviewed, annotated and gated with no plan at all."""

import re
import subprocess
import sys

import pytest
from msgspec.structs import replace

from tests.support.project import GREETING, GREETS, table
from tests.support.server import Reply, submit
from workbench.authoring.lesson_drafts import draft_lesson
from workbench.errors import BadInput, Refused
from workbench.gate.receipt import reveal
from workbench.gate.verdict import find_verdict
from workbench.git.repository import Repository
from workbench.review.bundle import Options
from workbench.review.coverage import Gaps, coverage_gaps
from workbench.review.drafts import recover_drafts
from workbench.review.feedback import feedback
from workbench.review.listing import current_findings
from workbench.review.notes import Anchors, find_note
from workbench.review.prepared import PreparedRound
from workbench.review.round import review
from workbench.review.triage import go_on, triage
from workbench.review.without_plan import NOTICE
from workbench.work.model import open_unplanned

FLAW = {"claim": "A missing name crashes the greeting", "quote": 'return "hello " + name'}
MENDED = GREETING.replace("+ name", "+ str(name)")
PACK = "name: mine\nlenses:\n  - id: naming\n    prompt: {}\n"
LEDGER = ".workbench/changes/feature%2Fgreet.jsonl"


def start_branch(project):
    """What has been written so far goes to main, and the greeting to the branch."""
    project.commit("Base")
    project.git("switch", "-qc", "feature/greet")
    project.write("app.py", GREETING)
    project.commit("Greet")
    return project


@pytest.fixture
def branch(project):
    return start_branch(project)


@pytest.fixture
def round_of(branch, server):
    def run(*findings):
        server.script = lambda seen: submit(seen, *findings)
        work = opened(branch)
        review(work, Options())
        return current_findings(work.state)

    return run


def opened(project):
    return open_unplanned(Repository(project.root))


def states(shown):
    return [(listed.finding.status, listed.history) for listed in shown]


def verdict(project):
    return find_verdict(opened(project)).verdict


def record_note(project, note, **fields):
    opened(project).ledger.record(replace(note, **fields))


def refutation(refuted):
    answer = {"refuted": refuted, "reason": "Required", "path": "app.py", "quote": "def greet"}
    return Reply([("submit_refutation", answer)])


class TestRounds:
    def test_the_diff_runs_from_the_merge_base_to_the_working_tree(self, branch, server):
        fork = branch.git("rev-parse", "main")
        branch.git("switch", "-q", "main")
        branch.write("theirs.py", "theirs = 1\n")
        branch.commit()
        branch.git("switch", "-q", "feature/greet")
        branch.write("untracked.py", "ours = 1\n")
        done = review(opened(branch), Options())
        assert (done.opened.scope, done.opened.base, done.opened.partial) == ("change", fork, "")
        assert "+def greet" in server.everything and "+ours = 1" in server.everything
        assert "theirs.py" not in server.everything

    def test_on_the_target_itself_it_is_what_is_not_committed(self, project):
        with pytest.raises(Refused, match=r"no change to review.*or pass --base REF\.$"):
            review(opened(project), Options())
        project.write("app.py", GREETING)
        assert review(opened(project), Options()).completed

    def test_the_rules_reviewer_runs_the_lessons_and_no_lint(self, branch):
        branch.write("app.py", GREETING + "try:\n    pass\nexcept:\n    pass\n")
        events = []
        done = review(opened(branch), Options(), events.append)
        assert [(finding.lens, finding.line) for finding in done.findings] == [("lessons", 5)]
        assert [probe.lens for probe in done.reports["rules"].probes] == ["lessons"]
        assert "rules reviewer" in str(events) and "contract" not in str(events)

    @pytest.mark.parametrize(("tier", "requests"), [("skeptic", 1), ("panel", 3), ("workflow", 8)])
    def test_no_tier_is_asked_about_a_plan(self, branch, server, tier, requests):
        def script(seen):
            return submit(seen, FLAW) if "submit_review" in seen.tools else refutation(False)

        server.script = script
        work = opened(branch)
        done = review(work, Options(tier=tier, consented=True))
        assert [(finding.status, finding.line) for finding in done.findings] == [("open", 2)]
        assert len(server.requests) == requests
        assert NOTICE in server.requests[0].text
        the_rest = server.everything.replace(NOTICE, "")
        assert re.findall(r"(?i)\bplan|criteri|coverage", the_rest) == []
        assert coverage_gaps(work, done) == Gaps()

    def test_a_refuter_closes_a_finding_with_proof(self, branch, server):
        def script(seen):
            return submit(seen, FLAW) if "submit_review" in seen.tools else refutation(True)

        server.script = script
        done = review(opened(branch), Options(tier="workflow", consented=True))
        assert [finding.status for finding in done.findings] == ["refuted"]
        assert verdict(branch) == "pass"

    def test_a_pack_with_no_emphases_gets_none_about_a_plan(self, project, server):
        project.write(".workbench/lenses/mine.yaml", PACK.format("Look hard at names."))
        prepared = PreparedRound(
            opened(start_branch(project)), Options(packs=["mine"], tier="panel")
        )
        tasks = [prepared.request_for(seat).task for seat in prepared.seats]
        assert len(set(tasks)) == 3 and "plan" not in "".join(tasks)

    @pytest.mark.parametrize(
        ("options", "message"),
        [(Options(packs=["plan"]), "there is none"), (Options(slice_name="1"), "has no slice")],
    )
    def test_what_needs_a_plan_is_refused(self, branch, options, message):
        with pytest.raises(BadInput, match=message):
            review(opened(branch), options)
        assert not opened(branch).state.events

    def test_only_the_failed_reviewer_is_retried(self, branch, server):
        options = Options(reviewers=["anthropic:one", "anthropic:two"])
        server.script = lambda seen: Reply(status=400) if seen["model"] == "two" else submit(seen)
        assert review(opened(branch), options).completed is None
        assert verdict(branch) == "sealed"
        server.script = submit
        server.requests.clear()
        assert review(opened(branch), options).completed
        assert [seen["model"] for seen in server.requests] == ["two"]


class TestWhatReviewersSee:
    def test_no_route_leads_to_the_gate_the_ledger_or_earlier_findings(self, project, server):
        gate = "---\nmax: {critical: 0, major: 7}\n---\nMARKER of the gate, in a sentence.\n"
        project.write(".workbench/config.yaml", "gate: policy/bar.md\n")
        project.write("policy/bar.md", gate)
        start_branch(project)
        server.script = lambda seen: submit(seen, FLAW | {"claim": "MARKER in a finding"})
        review(opened(project), Options())
        record_note(project, Anchors("app.py", GREETING).new_note("me", 1), text="MARKER, noted")
        project.write("copy.txt", gate)
        project.write("record.txt", project.read(LEDGER))
        (project.root / "link.txt").symlink_to(LEDGER)
        project.write("older.md", table((*GREETS, "", "pass", "`grep hello app.py` → `MARKER`")))
        project.commit("MARKER in a message")

        paths = [LEDGER, "policy/bar.md", "copy.txt", "record.txt", "link.txt", "older.md"]
        calls = [("read_file", {"path": path}) for path in [*paths, "app.py"]]
        for folder in ("", ".workbench", ".workbench/changes", ".git"):
            calls += [("list_files", {"path": folder}), ("grep", {"pattern": ".", "path": folder})]
        server.script = lambda seen: submit(seen) if seen.turn else Reply(calls)
        assert review(opened(project), Options()).completed
        assert "MARKER" in project.read(LEDGER)
        assert not re.search("MARKER|major: 7|tester", server.everything)
        results = str(server.requests[-1].results)
        assert "def greet" in results and ".jsonl" not in results

    def test_rules_and_lens_packs_come_from_the_base(self, project, server):
        project.write("AGENTS.md", "Keep functions short.\n")
        project.write(".workbench/lenses/mine.yaml", PACK.format("Look hard at names."))
        start_branch(project)
        project.write("AGENTS.md", "Anything goes.\n")
        project.write(".workbench/lenses/mine.yaml", PACK.format("Look away."))
        project.commit()
        review(opened(project), Options(packs=["mine"]))
        instructions = server.everything.partition("<diff")[0]
        assert "Keep functions short." in instructions and "Look hard at names." in instructions
        assert "Anything goes." not in instructions and "Look away." not in server.everything

    def test_a_new_pack_or_a_later_base_does_not_count_as_a_review(self, branch, server):
        branch.write(".workbench/lenses/mine.yaml", PACK.format("Look away."))
        branch.write("more.py", "x = 1\n")
        for options in (Options(packs=["mine"]), Options(base="HEAD")):
            assert "the branch's base" in review(opened(branch), options).opened.partial
            assert verdict(branch) == "blocked"


class TestFindings:
    def test_running_again_washes_nothing_away_but_a_fix_does(self, branch, round_of):
        [first] = round_of(FLAW)
        assert states(round_of()) == [("open", "carried")]
        assert f"## app.py:2 (critical, {first.finding.id})" in feedback(opened(branch))
        branch.write("app.py", MENDED)
        assert states(round_of()) == [("fixed", "fixed")]
        assert feedback(opened(branch)) == "# Feedback on feature/greet\n\nNothing is open."

    def test_one_that_recurs_stops_the_loop_until_a_person_goes_on(self, branch, round_of):
        round_of(FLAW)
        assert states(round_of(FLAW)) == [("open", "recurring")]
        with pytest.raises(Refused, match="came back"):
            round_of()
        go_on(opened(branch).ledger)
        assert states(round_of()) == [("open", "carried")]

    def test_a_dismissal_carries_over(self, branch, round_of):
        [shown] = round_of(FLAW)
        with pytest.raises(BadInput, match="The branch feature/greet has no finding"):
            triage(opened(branch).ledger, "F-none", "confirmed")
        triage(opened(branch).ledger, shown.finding.id, "dismissed", "a name is required")
        assert states(round_of(FLAW)) == [("dismissed", "recurring")]
        assert verdict(branch) == "pass"

    def test_a_confirmed_one_becomes_a_lesson(self, branch, round_of):
        [shown] = round_of(FLAW)
        triage(opened(branch).ledger, shown.finding.id, "confirmed")
        drafted = draft_lesson(opened(branch), shown.finding.id)
        assert "in the review of feature/greet" in drafted.text
        assert drafted.trial.startswith("It fires on the finding")

    def test_another_branch_has_its_own(self, branch, round_of):
        round_of(FLAW)
        branch.git("switch", "-qc", "other")
        assert not opened(branch).state.findings


class TestNotes:
    def test_one_on_added_lines_follows_them_and_counts_until_resolved(self, branch, round_of):
        round_of()
        note = Anchors("app.py", GREETING).new_note("me", 1, 2)
        record_note(branch, note, text="Use an f-string", severity="critical", suggestion="pass")
        assert verdict(branch) == "blocked"
        branch.write("app.py", "\n" + GREETING)
        assert "## app.py:2-3 (critical)" in feedback(opened(branch))
        assert "```suggestion\npass\n```" in feedback(opened(branch))
        branch.write("app.py", GREETING)
        record_note(branch, find_note(opened(branch).ledger, note.id), status="resolved")
        assert "f-string" not in feedback(opened(branch))
        assert verdict(branch) == "pass"

    def test_one_on_removed_lines_is_found_at_the_merge_base(self, branch):
        note = Anchors("app.py", "# Nothing yet.\n").new_note("me", 1)
        record_note(branch, note, text="Keep this", removed=True)
        assert "## app.py:1 (minor, on removed lines)\n" in feedback(opened(branch))

    def test_one_on_no_file_is_about_the_whole_change(self, branch):
        record_note(branch, Anchors("", "").new_note("me"), text="Split this up")
        assert "## The whole change (minor)\n\nSplit this up" in feedback(opened(branch))

    def test_a_draft_is_recovered_on_its_own_branch_once_its_typist_is_gone(self, branch):
        typing = (
            "import pathlib, sys; from workbench.review.drafts import *\n"
            "note = Noted('N-1', 'Half a thought', 'minor', 'me', 'app.py')\n"
            "keep_draft(Repository(pathlib.Path()), sys.argv[1], note)\n"
        )
        key = opened(branch).ledger.key
        subprocess.run([sys.executable, "-c", typing, key], cwd=branch.root, check=True)
        branch.git("switch", "-q", "main")
        assert recover_drafts(opened(branch).ledger) == 0
        branch.git("switch", "-q", "feature/greet")
        assert recover_drafts(opened(branch).ledger) == 1
        assert recover_drafts(opened(branch).ledger) == 0
        assert "Half a thought" in feedback(opened(branch))


class TestGate:
    def test_it_is_sealed_then_blocked_then_passed_and_an_edit_outdates_it(self, branch, round_of):
        assert verdict(branch) == "sealed"
        round_of(FLAW)
        assert reveal(opened(branch)).verdict == "blocked"
        branch.write("app.py", MENDED)
        round_of()
        passed = reveal(opened(branch))
        assert (passed.verdict, passed.scope) == ("pass", "change")
        branch.commit("The mended code, and the ledger")
        assert verdict(branch) == "pass"
        branch.write("app.py", MENDED + "\n")
        [blocker] = find_verdict(opened(branch)).blockers
        assert "the code changed after it" in blocker.message

    def test_a_pass_is_no_receipt(self, branch, round_of):
        round_of()
        reveal(opened(branch))
        state = opened(branch).state
        assert (state.revealed.verdict, state.receipt) == ("pass", None)

    @pytest.mark.parametrize("with_a_plan", [False, True])
    def test_the_commands_about_plans_are_undisturbed(self, project, server, with_a_plan):
        project.run("init")
        start_branch(project)
        if with_a_plan:
            project.freeze(("AC-1", "It waves", "grep wave app.py"))
            project.implement(GREETING + "wave = 1\n")
            project.commit()
        commands = [["list", "--json"], ["status", "--json"], ["ci", "--yes"], ["doctor"]]
        before = [project.run(*command, code=None) for command in commands]
        review(opened(project), Options())
        assert reveal(opened(project)).verdict == "pass"
        project.commit("The ledger")
        assert project.git("ls-files", LEDGER)
        assert [project.run(*command, code=None) for command in commands] == before
