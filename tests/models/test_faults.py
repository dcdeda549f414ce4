"""Every fault ends in a recovery or in a clear incomplete, and never in a pass."""

import pytest

from tests.support.server import Reply, submit
from workbench.gate.verdict import find_verdict
from workbench.review.bundle import Options
from workbench.review.round import review


def cut(seen, **how):
    return Reply(submit(seen).calls, **how)


FAULTS = {
    "429": (lambda seen: Reply(status=429, headers={"retry-after": "0"}), "HTTP 429"),
    "529": (lambda seen: Reply(status=529), "HTTP 529"),
    "cut stream": (lambda seen: cut(seen, fault="cut"), "ended early"),
    "error in stream": (lambda seen: cut(seen, fault="error"), "stream"),
    "max_tokens": (lambda seen: cut(seen, stop="max_tokens"), "cut off"),
    "malformed": (lambda seen: Reply([("submit_review", {"findings": "none"})]), "not usable"),
    "no probes": (lambda seen: submit(seen, probes=[]), "neither a finding nor a probe"),
    "tool loop": (lambda seen: Reply([("list_files", {"path": ""})]), "within 30 turns"),
}
FATAL = {
    "401": (lambda seen: Reply(status=401), "Check the API key"),
    "refusal": (lambda seen: cut(seen, stop="refusal"), "refused"),
    "long wait": (lambda seen: Reply(status=429, headers={"retry-after": "9000"}), "9000 s"),
}


@pytest.fixture(params=["anthropic", "openai:local"])
def options(request, monkeypatch):
    monkeypatch.setattr("workbench.models.conversation._FIRST_WAIT", 0)
    return Options(reviewers=[request.param])


def test_a_lasting_fault_leaves_the_round_incomplete(built, server, options):
    for name, (fault, message) in (FAULTS | FATAL).items():
        server.script = fault
        done = review(built.work(), options)
        assert done.completed is None, name
        assert message in done.reports["skeptic"].error, name
        assert find_verdict(built.work()).verdict == "sealed"


def test_a_passing_fault_is_recovered_from(built, server, options):
    for name, (fault, _) in FAULTS.items():
        built.run("continue")
        server.requests.clear()
        server.script = lambda seen, fault=fault: (submit if server.requests[1:] else fault)(seen)
        assert review(built.work(), options).completed, name
        assert len(server.requests) == 2, name


def test_requests_keep_the_rules_of_current_models(built, server):
    server.script = lambda seen: (
        submit(seen) if seen.turn == 2 else Reply([("grep", {"pattern": "x"})])
    )
    review(built.work(), Options())
    for earlier, later in zip(server.requests, server.requests[1:], strict=False):
        assert later["messages"][: len(earlier["messages"])] == earlier["messages"]
        assert (later["system"], later["tools"]) == (earlier["system"], earlier["tools"])
    last = server.requests[2]
    assert last["stream"]
    assert not {"tool_choice", "temperature", "top_p", "top_k"} & set(last)
    assert last["messages"][1]["content"][0] == {
        "type": "thinking",
        "thinking": "",
        "signature": "sig",
    }


def test_the_spending_cap_ends_a_runaway(built, server, configure):
    configure("max_turns: 5000\nprices: {claude-opus-5-6: [0, 200, 0]}\nmax_dollars: 1.1")
    server.script = FAULTS["tool loop"][0]
    assert "spending cap" in review(built.work(), Options()).reports["skeptic"].error
    assert len(server.requests) in (110, 111)


def test_bedrock_is_reached_at_its_own_address(built, server, monkeypatch):
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "dummy")
    monkeypatch.setenv("AWS_REGION", "nowhere")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("ANTHROPIC_BEDROCK_BASE_URL", server.url)
    server.script = lambda seen: Reply(status=403)
    assert "HTTP 403" in built.run("review", "--reviewer", "bedrock:some-model", code=3).err
    assert "anthropic_version" in server.requests[0]
