"""A real git repository, and the real command run in it."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from workbench.git.repository import Repository
from workbench.store.ledger import PlanLedger
from workbench.work.model import open_planned

SHARED = Path(__file__).parents[3] / "shared" / "data"
COMMAND = [sys.executable, "-P", "-m", "workbench"]
HEADER = "| ID | Criterion | Check | Expect | Kind | Status | Evidence |\n" + "|---" * 7 + "|\n"
GREETING = 'def greet(name):\n    return "hello " + name\n'
GREETS = ("AC-1", "It greets by name", "grep hello app.py", "hello")


def table(*rows, front=""):
    """Each row is an ID, a criterion, and then any of check, Expect, kind, status and evidence."""
    lines = []
    for row in rows:
        cells = [*row, *[""] * (7 - len(row))]
        cells[2] = cells[2] and f"`{cells[2]}`"
        lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n")
    front = front and f"---\n{front}\n---\n"
    return f"{front}# Greeting\n\n## Acceptance Contract\n\n{HEADER}{''.join(lines)}"


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def text(self):
        return self.out + self.err

    def by_id(self, key):
        return {row["id"]: row[key] for row in self.json["criteria"]}


class Project:
    def __init__(self, root):
        self.root = root

    @classmethod
    def create(cls, root):
        root.mkdir(parents=True, exist_ok=True)
        project = cls(root)
        project.git("init", "-q", "-b", "main")
        project.write("app.py", "# Nothing yet.\n")
        project.commit("Start")
        return project

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr + done.stdout
        return done.stdout.strip()

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *args, code=0, cwd="", stdin=""):
        done = subprocess.run(
            [*COMMAND, *map(str, args)],
            cwd=self.root / cwd,
            input=stdin,
            capture_output=True,
            text=True,
        )
        result = Result(done.returncode, done.stdout, done.stderr)
        assert "Traceback (most recent call last):\n  File" not in result.err, result.err
        assert code is None or result.code == code, result.text
        return result

    def work(self, plan="plan.md"):
        return open_planned(self.ledger(plan))

    def ledger(self, plan="plan.md"):
        return PlanLedger(Repository(self.root), plan)

    def freeze(self, *rows, front="", plan="plan.md"):
        self.write(plan, table(*(rows or [GREETS]), front=front))
        self.run("falsify", plan, "--yes")
        return self.run("freeze", plan, "--json").json["hash"]

    def implement(self, code=GREETING):
        self.write("app.py", code)
        self.run("verify", "plan.md", "--yes", "--write")

    def pass_gate(self):
        """With the rules reviewer, under a gate that was written to accept it."""
        self.run("review", "plan.md", "--reviewer", "rules")
        self.run("gate", "plan.md")

    def relax_gate(self):
        self.write(".workbench/GATE.md", "---\nmodel_reviewers: 0\n---\n")
