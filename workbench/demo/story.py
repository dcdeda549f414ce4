"""The demo: a small real project, and what happens to it. Every step really runs."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from workbench.errors import BadInput, Incomplete
from workbench.exports import TEXT_MARKER
from workbench.git.repository import Repository, run_git
from workbench.judge.exchange import import_file
from workbench.judge.records import Choice, Decision, Results
from workbench.judge.store import JudgeStore
from workbench.plan.claims import as_evidence
from workbench.plan.read import load_plan
from workbench.plan.write_claims import with_claims

PLAN = "plans/rate-limit.md"
_PROJECT = Path(__file__).with_name("project")


def _lay_out(version: str, root: Path) -> None:
    """The files are stored under harmless names, so that no tool takes them for our own."""
    for source in (_PROJECT / version).rglob("*.txt"):
        name = source.relative_to(_PROJECT / version).as_posix().removesuffix(".txt")
        target = root / name.replace("dot-", ".")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read_bytes())


def _sharpen(root: Path) -> None:
    weak, sharp = "`grep -q audit app/login.py` | |", "`python3 -m unittest -k audit` | `OK` |"
    (root / PLAN).write_text((root / PLAN).read_text().replace(weak, sharp))


def _implement_and_boast(root: Path) -> None:
    _lay_out("claimed", root)
    plan = load_plan(root, PLAN)
    claims = {each.id: ("pass", as_evidence(each.command or "", "OK")) for each in plan.criteria}
    (root / PLAN).write_text(with_claims(plan, claims))


def _fix(root: Path) -> None:
    _lay_out("fixed", root)


class Beat(Struct):
    narration: str
    command: str
    exit: int = 0
    edit: Callable[[Path], None] | None = None


STORY = [
    Beat("A plan asks for a limit on logins. Before any work, its checks must fail.", "falsify", 1),
    Beat("AC-3 was green already: a TODO comment met it. Give it a test.", "falsify", 0, _sharpen),
    Beat("Now the checks can fail. Freeze them, and their tests, by hash.", "freeze"),
    Beat("An agent does the work and marks all four as passed.", "verify", 1, _implement_and_boast),
    Beat("Hold its claims against what really ran.", "assess", 1),
    Beat("AC-2 was a false claim. Next, a review that cannot see the gate.", "review"),
    Beat("It found a flaw that no test covers. Only now is the gate opened.", "gate", 1),
    Beat("Blocked. The agent gets the feedback, and mends both.", "verify", 0, _fix),
    Beat("New code needs a new review.", "review"),
    Beat("And the gate again: this time, done means done.", "gate"),
]
EPILOGUE = "That is the whole path. To try it on your own work: workbench new TITLE"
PAIRS = "There are also a few pairs to label, against a judge that prefers the shorter one."


@contextlib.contextmanager
def demo_project(keep: Path | None = None) -> Iterator[Path]:
    """Yields the plan. The user's git settings, reviewers and approvals play no part."""
    if keep and keep.exists() and any(keep.iterdir()):
        raise BadInput(f"{keep} is not empty. Name a new folder.")
    with tempfile.TemporaryDirectory(prefix="workbench-demo-") as scratch:
        root = (keep or Path(scratch, "logins")).resolve()
        for name in [name for name in os.environ if name.startswith("GIT_")]:
            del os.environ[name]
        os.environ.update(
            GIT_CONFIG_GLOBAL=os.devnull,
            WORKBENCH_REVIEWER="rules",
            XDG_STATE_HOME=scratch,
            PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        )
        _lay_out("start", root)
        run_git(root, "init", "--quiet", "--initial-branch=main")
        run_git(root, "config", "user.name", "you")
        run_git(root, "config", "user.email", "you@example.invalid")
        run_git(root, "add", "--all")
        run_git(root, "commit", "--quiet", "--message", "Log users in")
        _add_pairs(root)
        yield root / PLAN


def _add_pairs(root: Path) -> None:
    """The demo has no model, so its judge is a rule of thumb, and is named as one."""
    store = JudgeStore(Repository(root))
    pairs = (store.pairs[key] for key in import_file(store, _PROJECT / "pairs.jsonl").keys)
    shorter: dict[str, Choice] = {p.key: "a" if len(p.a) <= len(p.b) else "b" for p in pairs}
    name, why = "shorter-wins (a rule, no model)", "It has fewer characters."
    store.record(Results([Decision(k, name, side, side, None, why) for k, side in shorter.items()]))


def play(beat: Beat, plan: Path) -> list[str]:
    """Run the real command, as a user would, and return the lines of the session."""
    root = plan.parent.parent
    if beat.edit:
        beat.edit(root)
    arguments = [beat.command, PLAN, *["--yes"] * (beat.command in ("falsify", "verify"))]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "workbench", *arguments],
        cwd=root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    if done.returncode != beat.exit:
        raise Incomplete(f"The demo's `{beat.command}` exited {done.returncode}:\n{done.stdout}")
    lines = [line for line in done.stdout.splitlines() if line != TEXT_MARKER]
    return [f"$ workbench {' '.join(arguments)}", *lines]
