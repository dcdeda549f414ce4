import pytest

from tests.support.project import GREETING, GREETS, table
from tests.support.server import Reply, submit
from workbench.errors import BadInput, Refused
from workbench.gate.receipt import reveal, valid_receipt
from workbench.gate.verdict import find_verdict
from workbench.review.bundle import Options
from workbench.review.coverage import coverage_gaps
from workbench.review.listing import current_findings
from workbench.review.round import review
from workbench.review.triage import go_on, triage

FLAW = {"claim": "A missing name crashes the greeting", "quote": 'return "hello " + name'}
REWORDED = {"claim": "Greeting raises TypeError when name is None", "quote": '"hello "  +  name'}
INVENTED = {"claim": "It logs passwords", "quote": "log.info(password)", "path": "absent.py"}


@pytest.fixture
def round_of(built, server):
    def run(*findings, **options):
        server.script = lambda seen: submit(seen, *findings)
        work = built.work()
        review(work, Options(**options))
        return current_findings(work.state)

    return run


def states(shown):
    return [(each.finding.status, each.history) for each in shown]


def test_an_invented_quote_is_not_counted_but_a_critical_one_needs_triage(built, round_of):
    assert states(round_of(INVENTED | {"severity": "major"})) == [("unsubstantiated", "new")]
    assert find_verdict(built.work()).verdict == "pass"
    [shown] = round_of(INVENTED)
    assert "must confirm or dismiss" in find_verdict(built.work()).blockers[0].message
    triage(built.ledger(), shown.finding.id, "dismissed", "there is no logging")
    assert find_verdict(built.work()).verdict == "pass"


def test_two_wordings_are_one_finding_with_every_source(built, server):
    def script(seen):
        mild = "hold the diff against the plan" in seen.text
        return submit(seen, REWORDED | {"severity": "LOW"} if mild else FLAW)

    server.script = script
    [finding] = review(built.work(), Options(tier="panel")).findings
    assert (finding.severity, len(finding.sources), len(finding.wordings)) == ("critical", 3, 2)


def test_a_panel_shares_one_cached_prefix(built, server):
    server.first_token_seconds = lambda tokens: 0.2
    reports = review(built.work(), Options(tier="panel")).reports.values()
    assert sorted(bool(each.usage.cache_read) for each in reports) == [False, True, True]
    assert len({seen["messages"][0]["content"][-1]["text"] for seen in server.requests}) == 3


def test_only_the_failed_reviewer_is_retried(built, server):
    options = Options(tier="panel", reviewers=["anthropic:one", "anthropic:two", "anthropic:three"])
    server.script = lambda seen: Reply(status=400) if seen["model"] == "two" else submit(seen)
    assert review(built.work(), options).completed is None
    server.script = submit
    server.requests.clear()
    assert review(built.work(), options).completed
    assert [seen["model"] for seen in server.requests] == ["two"]


@pytest.mark.parametrize(
    ("proof", "status"), [("def greet(name)", "refuted"), ("if name:", "open")]
)
def test_the_workflow_tier_needs_consent_and_a_refutation_needs_proof(built, server, proof, status):
    other = {"claim": "MARKER, another matter", "quote": "def greet", "severity": "minor"}

    def script(seen):
        if "submit_review" in seen.tools:
            return submit(seen, FLAW, other) if "Your lenses: spec." in seen.text else submit(seen)
        assert "MARKER" not in seen.text
        answer = {"refuted": True, "reason": "It is required", "path": "app.py", "quote": proof}
        return Reply([("submit_refutation", answer)])

    server.script = script
    with pytest.raises(BadInput, match="consent"):
        review(built.work(), Options(tier="workflow"))
    done = review(built.work(), Options(tier="workflow", consented=True))
    assert {f.severity: f.status for f in done.findings} == {
        "critical": status,
        "minor": "open",
    }
    assert len(server.requests) == 8


def test_the_drafters_model_is_refused_and_the_default_picks_another(project, server):
    project.write("plan.md", table(GREETS, front="drafter: claude-opus-5-6"))
    refusal = project.run("review", "--reviewer", "claude-cli:opus", code=2)
    assert "drafted this plan" in refusal.err
    review(project.work(), Options())
    assert [seen["model"] for seen in server.requests] == ["claude-sonnet-5-6"] * 3


def test_running_again_washes_nothing_away_but_a_fix_does(built, round_of):
    round_of(FLAW)
    assert states(round_of()) == [("open", "carried")]
    assert find_verdict(built.work()).verdict == "blocked"
    built.implement(GREETING.replace("+ name", "+ str(name)"))
    assert states(round_of()) == [("fixed", "fixed")]
    assert find_verdict(built.work()).verdict == "pass"


def test_a_dismissal_carries_over_but_never_to_a_higher_severity(built, round_of):
    [shown] = round_of(FLAW | {"severity": "major"})
    reveal(built.work())
    triage(built.ledger(), shown.finding.id, "dismissed", "a name is required")
    [again] = round_of(REWORDED | {"severity": "major"})
    assert (again.finding.status, again.after_reveal) == ("dismissed", True)
    assert states(round_of(FLAW)) == [("open", "recurring")]


def test_the_same_finding_twice_stops_the_loop_until_a_person_goes_on(built, round_of):
    round_of(FLAW)
    round_of(REWORDED)
    with pytest.raises(Refused, match="came back"):
        round_of()
    go_on(built.ledger())
    assert states(round_of()) == [("open", "carried")]


def test_three_empty_rounds_ask_for_another_reviewer_and_stop(built):
    notices = [built.run("review").err for _ in range(3)]
    assert ["Try another" in each for each in notices] == [False, False, True]
    assert "3 rounds have gone by" in built.run("review", code=1).err


def test_a_large_diff_is_split_and_every_line_is_sent(built, server, configure):
    configure("part_size: 4000")
    lines = [f"value_{number} = {number}" for number in range(600)]
    built.write("big.py", "\n".join(lines) + "\n")
    review(built.work(), Options())
    assert len(server.requests) > 2
    assert all(server.everything.count(f"+{line}\\n") == 1 for line in lines)


def test_the_spec_reviewer_shows_criteria_without_code_and_code_without_criteria(project, server):
    project.freeze(GREETS, ("AC-2", "It waves", "false"))
    project.write("app.py", GREETING)
    project.write("extra.py", "x = 1\n")
    server.script = lambda seen: submit(seen, coverage=[{"path": "app.py", "criteria": ["AC-1"]}])
    work = project.work()
    gaps = coverage_gaps(work, review(work, Options()))
    assert (gaps.criteria, gaps.files) == (["AC-2"], ["extra.py"])


def test_any_later_edit_voids_the_receipt(built, round_of):
    round_of()
    reveal(built.work())
    edits = {
        "app.py": GREETING + "\n",
        "GATE.md": "Anything goes.",
        "plan.md": table(("A", "Less")),
    }
    for name, text in edits.items():
        assert valid_receipt(built.work())
        original = built.read(name) if (built.root / name).exists() else None
        built.write(name, text)
        assert valid_receipt(built.work()) is None, name
        if original:
            built.write(name, original)
        else:
            (built.root / name).unlink()


def test_without_a_model_the_rules_reviewer_runs_and_says_so(built):
    built.implement(GREETING + "try:\n    pass\nexcept:\n    pass\n")
    result = built.run("review", "--json")
    assert (result.json["reviewer"], result.json["findings"][0]["line"]) == ("rules", 5)
    assert "ANTHROPIC_API_KEY" in result.err
    assert "rules do not count" in built.run("gate", code=1).out
