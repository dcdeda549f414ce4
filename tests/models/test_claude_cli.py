"""The claude-cli back end, against a stand-in program."""

import json
import os
import sys

import pytest

from workbench.models.claude_cli import ClaudeCliBackend
from workbench.models.protocol import Budget, Image, Request, Session, Tool, Unusable
from workbench.store.config import UserConfig

STAND_IN = """#!{python}
import json, sys
print("a warning that is not JSON")
print("[]")
print(json.dumps({{"type": "user", "message": {{"content": "plain words"}}}}))
call = {{"type": "tool_use", "name": "Grep", "input": {{"pattern": "greet"}}}}
print(json.dumps({{"type": "assistant", "message": {{"content": [call]}}}}))
seen = {{"argv": sys.argv[1:], "prompt": sys.stdin.read()}}
used = {{"input_tokens": 1, "output_tokens": 2, "cache_read_input_tokens": 4}}
print(json.dumps({{"type": "result", "structured_output": seen, "usage": used}}))
"""


@pytest.fixture
def backend(tmp_path, monkeypatch):
    program = tmp_path / "bin" / "claude"
    program.parent.mkdir()
    program.write_text(STAND_IN.format(python=sys.executable))
    program.chmod(0o755)
    monkeypatch.setenv("PATH", os.fspath(program.parent))
    return ClaudeCliBackend("some-model")


def request(objection=""):
    return Request(
        system="System",
        shared="Shared",
        task="Task",
        submit=Tool("submit", "", {"type": "object"}),
        objection=lambda _: objection,
        images=[Image("a.png", "image/png", b"")],
    )


def test_the_request_is_passed_on_and_the_stream_is_read(backend):
    activities = []
    session = Session(Budget(2), UserConfig(), activities.append)
    seen = backend.ask(request(), session)
    options = dict(zip(seen["argv"][-12::2], seen["argv"][-11::2], strict=True))
    assert options == {
        "--model": "some-model",
        "--tools": "Read,Grep,Glob",
        "--system-prompt": "System",
        "--json-schema": json.dumps({"type": "object"}),
        "--max-turns": "30",
        "--max-budget-usd": "2.00",
    }
    assert seen["prompt"].startswith("Shared\n\nTask\nRead the picture pictures-")
    assert activities == ["Grep greet"]
    assert (session.usage.input, session.usage.output, session.usage.cache_read) == (1, 2, 4)


def test_a_lasting_objection_is_unusable(backend):
    with pytest.raises(Unusable, match="not usable: Too vague"):
        backend.ask(request("Too vague"), Session(Budget(2), UserConfig()))
