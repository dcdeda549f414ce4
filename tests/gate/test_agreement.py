"""Whatever happens to the work, every front end names the same blockers, and Next leads to a pass.

WORKBENCH_FUZZ=10 tries ten times as many histories.
"""

import io
import json
import os
import random
import re
import shlex
import signal

import pytest

from tests.support.project import Project, Result
from tests.support.reports import FORMATS, readable
from tests.support.server import Reply, submit
from workbench.cli.root import run

PLAN = """\
---
allow: [app.py, billing/]
---
# Greeting

| ID | Criterion | Check | Expect | Slice | Status | Evidence |
|---|---|---|---|---|---|---|
| AC-1 | It greets | `grep hello app.py` | hello | Phase 1 | | |
| AC-2 | It waves | `grep wave app.py` | | Phase 2 | | |
| AC-3 | It reads well | | | Phase 2 | | |
"""
LEDGER = ".workbench/ledger/plan.md.jsonl"
NOTHING_TO_DO = re.compile(
    r"Nothing (is open|awaits|ran|to add)|Every change is inside|^error:", re.M
)
OF_THE_CONTRACT = {
    *("unreadable_plan", "drift", "contradicted", "failed", "stale", "unverified"),
    *("outside_allow", "unsigned", "unaccepted", "damaged_ledger"),
}
SHOWN_BY_THE_REVEAL = {"findings", "open_notes", "too_few_reviewers"}
SEEDS = range(4 * int(os.environ.get("WORKBENCH_FUZZ", "1")))


class World:
    """A frozen plan on a branch. Commands run in this process, which is several times quicker."""

    def __init__(self, project, server, chance, monkeypatch, capfd):
        self.project, self.server, self.chance = project, server, chance
        self.monkeypatch, self.capfd = monkeypatch, capfd
        self.edits = 0
        project.write(".workbench/GATE.md", "---\nmodel_reviewers: 1\n---\nThe bar.\n")
        project.write(".workbench/config.yaml", "elevated: [billing/]\n")
        project.commit()
        project.git("switch", "-qc", "work")
        project.write("plan.md", PLAN)
        self.run("falsify", "--yes")
        self.run("freeze")

    def run(self, *arguments, stdin="", project=None):
        self.monkeypatch.chdir((project or self.project).root)
        self.monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        code = run(list(arguments))
        return Result(code, *self.capfd.readouterr())

    def blockers(self, command, project=None):
        return self.run(*command.split(), "--json", project=project).json["blockers"]

    def write_code(self, words="hello wave"):
        self.edits += 1
        self.project.write("app.py", f"say_{self.edits} = '{words}'\n")

    def review(self, *options, script=submit):
        self.server.script = script
        self.run("review", *options)
        self.server.script = submit

    def report_finding(self, quote):
        finding = {"claim": f"It is wrong in way {self.edits}", "quote": quote}
        self.review(script=lambda seen: submit(seen, finding))

    def edit_plan(self, pattern, replacement):
        self.project.write("plan.md", re.sub(pattern, replacement, self.project.read("plan.md")))

    def append(self, name, text):
        self.project.write(name, self.project.read(name) + text)

    def mishaps(self):
        number = self.chance.randrange(10**6)
        return [
            self.write_code,
            lambda: self.write_code("hello"),
            lambda: (self.write_code("wave"), self.run("verify", "--yes")),
            lambda: self.edit_plan("It greets", "It greets well"),
            lambda: self.append(
                "plan.md", f"| N-{number} | More | `grep wave app.py` | | Phase 1 |\n"
            ),
            lambda: self.append("plan.md", "| AC-1 | Twice | | |\n"),
            lambda: self.edit_plan(r"hello \| Phase 1 \|.*", "hello | Phase 1 | pass | I looked |"),
            lambda: self.project.write(f"stray-{number}.txt", "x"),
            lambda: self.project.write("billing/rate.py", f"rate = {number}\n"),
            lambda: self.append(".workbench/GATE.md", f"Remark {number}.\n"),
            lambda: self.append(LEDGER, f'{{"not": "an event {number}"}}\n'),
            lambda: self.run("note", "Think again", "--severity", "critical"),
            lambda: self.report_finding(self.project.read("app.py")),
            lambda: self.report_finding("a quote that is nowhere at all"),
            lambda: self.review(script=lambda seen: Reply(status=400)),
            lambda: self.review("--slice", "1"),
            lambda: (
                self.write_code(),
                self.run("verify", "--yes"),
                self.review("--reviewer", "rules"),
            ),
        ]

    def follow_next(self):
        """Do what Next says, and run its command. False once there is nothing left."""
        before = self.run("status", "--json").json
        command = before["next"]["command"]
        if not before["blockers"] and not command:
            return False
        kind = before["blockers"][0]["kind"] if before["blockers"] else None
        arguments = shlex.split(command.replace("MODEL", "anthropic"))
        if kind in ("failed", "no_change") or "mend AC" in before["next"]["text"]:
            self.write_code()
        if arguments:
            approval = ["--yes"] if arguments[0] in ("falsify", "verify") else []
            result = self.run(*arguments, *approval)
            assert result.code in (0, 1) and not NOTHING_TO_DO.search(result.text), (before, result)
        if kind == "findings":
            assert all(
                name in result.out for name in before["blockers"][0]["subjects"] if "F-" in name
            )
            self.write_code()
        if kind == "unreadable_plan":
            assert "already used" in result.out
            self.edit_plan(r"\| AC-1 \| Twice.*\n", "")
        after = self.run("status", "--json").json
        assert (after["next"], after["blockers"]) != (before["next"], before["blockers"])
        return True

    def check_agreement(self):
        unrevealed = self.blockers("status")
        gate = self.run("gate", "--json").json
        blockers = gate["blockers"]
        status = self.run("status", "--json").json
        assert status["blockers"] == blockers
        assert (gate["verdict"] == "pass") == (blockers == [])
        assert unrevealed in (
            blockers,
            [b for b in blockers if b["kind"] not in SHOWN_BY_THE_REVEAL],
        )
        if blockers:
            named = f"workbench {status['next']['command']}" if status["next"]["command"] else ""
            assert (named, status["next"]["actor"]) == (
                blockers[0]["command"],
                blockers[0]["actor"],
            )
        self.check_stop_hook(blockers)
        self.check_guard(blockers)
        self.check_ci()
        form = self.chance.choice(FORMATS)
        report = readable(form, self.run("report", "--format", form).out)
        assert [b for b in blockers if b["message"] not in report] == [], form

    def check_stop_hook(self, blockers):
        reason = json.loads(self.run("hook", "stop", stdin="{}").out or "{}").get("reason", "")
        owed = [blocker for blocker in blockers if blocker["kind"] in OF_THE_CONTRACT]
        if any(blocker["actor"] == "agent" for blocker in owed):
            assert [blocker for blocker in blockers if blocker["message"] in reason] == owed
            assert all(blocker["command"] in reason for blocker in owed)
        else:
            assert reason == ""

    def check_guard(self, blockers):
        """An agent is never told to run what it would be denied."""
        for blocker in blockers:
            call = {"tool_name": "Bash", "tool_input": {"command": blocker["command"]}}
            denied = '"deny"' in self.run("hook", "pre-tool", stdin=json.dumps(call)).out
            if blocker["kind"] != "too_few_reviewers":
                assert denied == (blocker["actor"] == "person"), blocker

    def check_ci(self):
        """ci re-runs the checks, so it must say what the gate says after a verify."""
        head = self.project.commit()
        self.project.git("clone", "-q", "--branch=work", ".", f"../{head}")
        clone = Project(self.project.root.parent / head)
        result = self.run("ci", "--yes", "--base", "main", "--json", project=clone)
        assert result.code == (1 if result.json["blockers"] else 0)
        if result.json["plans"][0]["verdict"] == "proposed":
            return
        if self.run("verify", "--yes", project=clone).code != 2:
            assert result.json["blockers"] == self.blockers("gate", clone)


@pytest.fixture
def restored_signals():
    numbers = (signal.SIGTERM, signal.SIGHUP, signal.SIGPROF)
    handlers = {number: signal.getsignal(number) for number in numbers}
    yield
    for number, handler in handlers.items():
        signal.signal(number, handler)


@pytest.mark.usefixtures("restored_signals")
@pytest.mark.parametrize("seed", SEEDS)
def test_front_ends_agree_and_next_leads_to_a_pass(project, server, monkeypatch, capfd, seed):
    chance = random.Random(seed)
    world = World(project, server, chance, monkeypatch, capfd)
    # Any four seeds in a row meet every mishap between them.
    order = list(range(len(world.mishaps())))
    random.Random(seed // 4).shuffle(order)
    for index in order[seed % 4 :: 4]:
        for _ in range(chance.choice([0, 2, 4, 8])):
            world.follow_next()
        world.mishaps()[index]()
        world.check_agreement()
    for _ in range(30):
        if not world.follow_next():
            break
        world.check_agreement()
    assert world.run("gate").code == 0
    assert world.run("ci", "--yes", "--base", "main").code == 0
