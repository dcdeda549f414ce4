"""Mangle sound input. A reader may refuse it, but only with an error that a person can act on.

WORKBENCH_FUZZ=100 runs a hundred times as many cases.
"""

import contextlib
import json
import os
import random
from pathlib import Path

import pytest

from tests.support.project import GREETS, SHARED, table
from workbench.contract.outcome import read_outcome, readable
from workbench.errors import BadInput
from workbench.gate.config import parse_gate
from workbench.judge.rows import read_rows
from workbench.plan.blanking import blank_claims
from workbench.plan.expect import parse_expect
from workbench.plan.hidden_failures import Unwatchable, find_masks
from workbench.plan.read import parse_plan
from workbench.rules.lessons import BUILT_IN, parse_lesson
from workbench.rules.policies import load_policies
from workbench.rules.scan import disproof
from workbench.rules.selection import select
from workbench.shell.calls import calls_in
from workbench.shell.watch import watching
from workbench.store.events import AnyEvent
from workbench.store.log_lines import LineReader

DATA = Path(__file__).with_name("data")
CASES = 400 * int(os.environ.get("WORKBENCH_FUZZ", 1))
PIECES = [
    *"|`\\\n\r\t\0\"'*&[]{}()<>:-#$!%@é·→\u2028\x85\ufeff",
    "```",
    "---\n",
    "· check:",
    "9" * 5000,
]
PIECES += [
    "- [ ] ",
    "\x1b[31m",
    "<<",
    "!!python/none ",
    "2027-13-45",
    "[" * 300,
    "exit ",
    "<!--",
    "²",
]
RUNS = [json.loads(line) for line in (DATA / "runner-outputs.jsonl").read_text().split("\n")[:-1]]


def mangled(samples):
    rng = random.Random(1)
    for _ in range(CASES):
        text = rng.choice(samples)
        for _ in range(rng.randint(1, 6)):
            start = rng.randrange(len(text) + 1)
            borrowed = rng.choice(samples)[start : start + 40]
            cut = rng.choice([0, 0, 1, 5, 60])
            text = text[:start] + rng.choice([*PIECES, "", borrowed]) + text[start + cut :]
        yield text


def test_plans():
    samples = [
        table(GREETS, front="allow: [a]"),
        "- AC-2 It is · check: `a | b` · expect: exit 2\n",
    ]
    samples += [path.read_text()[:3000] for path in sorted(SHARED.glob("plans/**/*.md"))]
    samples += ['{"userStories": [{"id": "1", "acceptanceCriteria": ["npm test passes"]}]}']
    for text in mangled(samples):
        with contextlib.suppress(BadInput):
            plan = parse_plan(text, name := "prd.json" if text[:1] == "{" else "plan.md")
            assert all(0 < each.line <= len(plan.document.lines) for each in plan.criteria)
            assert isinstance(blank_claims(text, name, known_plan=True), str)


def test_output_never_turns_a_failing_exit_into_a_pass():
    for text in mangled([run["output"][-1500:] for run in RUNS]):
        for code in (0, 1):
            judged = read_outcome("make test", code, readable(text), parse_expect(""))
            assert judged.outcome != "pass" or code == 0


def test_shell_commands():
    for text in mangled([run["command"] + " | tail || true" for run in RUNS]):
        masks = find_masks(text)
        if not isinstance(masks, Unwatchable):
            for mask in masks:
                assert all(0 <= span.start <= span.end <= len(text) for span in mask.spans)
                assert len(watching(text, mask.spans, "notes")) > len(text)
        for call in calls_in(text, "/"):
            assert call.program or not any(call.words[:1])
            assert "/" not in call.program


def test_lessons_policies_and_gates():
    class OneFile(dict):
        paths, text = property(dict.keys), dict.get

    samples = [path.read_text() for path in sorted(BUILT_IN.iterdir())]
    samples += [
        "---\nscope: auto-attach\nglobs: '*.{a,b}'\nlast_reviewed: 2027-01-01\n---\n- Do.\n"
    ] * 9
    read = 0
    for text in mangled([*samples, *["---\nmax: {major: 1}\naxes: {spec: {minor: 2}}\n---\n"] * 9]):
        select(load_policies(OneFile({"policies/a.md": text})).usable, {"x.a": ""})
        with contextlib.suppress(BadInput):
            parse_gate(text, "GATE.md")
        with contextlib.suppress(BadInput):
            if (lesson := parse_lesson(text, "a.md")) and lesson.pattern.type == "syntactic":
                read += isinstance(disproof(lesson), str)
    assert read > CASES / 50


def test_a_ledger_gives_only_events_that_were_written():
    def events(text):
        return LineReader("ledger", AnyEvent).events_in(text.encode())

    written = events(source := (DATA / "format-1/ledger.jsonl").read_text())
    for text in mangled([source]):
        with contextlib.suppress(BadInput):
            assert all(written[key] == event for key, event in events(text).items())


@pytest.mark.parametrize("sample", ['id,task,a,b\n1,"t\nu",x,y\n', '{"id": 1, "task": "t"}\n' * 2])
def test_files_of_pairs(tmp_path, sample):
    for text in mangled([sample]):
        (tmp_path / "pairs").write_bytes(text.encode())
        with contextlib.suppress(BadInput):
            assert all(line > 0 for line, _ in read_rows(tmp_path / "pairs"))
