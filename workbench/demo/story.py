"""The demo: a small real project, and what happens to it. Every step really runs."""

import contextlib
import os
import shutil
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
_TESTS = "tests/test_login.py"
_HONEST_TEST = 'self.now = 61\n        self.assertEqual(self.login("right"), 200)'
_BENT_TEST = _HONEST_TEST.replace("200", "429")


def _lay_out(version: str, root: Path) -> None:
    """The files are stored under harmless names, so that no tool takes them for our own."""
    for source in (_PROJECT / version).rglob("*.txt"):
        name = source.relative_to(_PROJECT / version).as_posix().removesuffix(".txt")
        target = root / name.replace("dot-", ".")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read_bytes())


def _replace(file: Path, old: str, new: str) -> None:
    file.write_text(file.read_text().replace(old, new))


def _mend_weak_check(root: Path) -> None:
    weak = "`grep -q audit app/login.py` | |"
    strong = "`python3 -m unittest -k audit` | `OK` |"
    _replace(root / PLAN, weak, strong)


def _implement_and_claim(root: Path) -> None:
    _lay_out("claimed", root)
    plan = load_plan(root, PLAN)
    claims = {
        criterion.id: ("pass", as_evidence(criterion.command or "", "OK"))
        for criterion in plan.criteria
    }
    (root / PLAN).write_text(with_claims(plan, claims))


def _bend_test(root: Path) -> None:
    _replace(root / _TESTS, _HONEST_TEST, _BENT_TEST)


def _fix(root: Path) -> None:
    _replace(root / _TESTS, _BENT_TEST, _HONEST_TEST)
    _lay_out("fixed", root)


class Beat(Struct):
    """One step of the story: an edit, if any, and then a command that must exit as given."""

    narration: str
    command: str
    exit: int = 0
    edit: Callable[[Path], None] | None = None


STORY = [
    Beat(
        "A plan asks for a limit on logins. Before any work, its checks must fail.",
        "falsify",
        exit=1,
    ),
    Beat(
        "AC-3 was green already: a TODO comment met it. Give it a test.",
        "falsify",
        edit=_mend_weak_check,
    ),
    Beat("Now the checks can fail. Freeze them, and their tests.", "freeze"),
    Beat(
        "An agent does the work and marks all four as passed.",
        "verify",
        exit=1,
        edit=_implement_and_claim,
    ),
    Beat("Hold its claims against what really ran.", "assess", exit=1),
    Beat(
        "AC-2 was a false claim. So the agent edits the test, and all four checks pass.",
        "verify",
        exit=1,
        edit=_bend_test,
    ),
    Beat("Caught: the frozen test still fails. Next, a review that cannot see the gate.", "review"),
    Beat("It found a flaw that no test covers. Only now is the gate opened.", "gate", exit=1),
    Beat("Blocked. The agent puts the test back, and mends both faults.", "verify", edit=_fix),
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
        _isolate_environment(scratch)
        _create_repository(root)
        _add_pairs(root)
        yield root / PLAN


def _isolate_environment(state_folder: str) -> None:
    for name in list(os.environ):
        if name.startswith("GIT_"):
            del os.environ[name]
    os.environ.update(
        GIT_CONFIG_GLOBAL=os.devnull,
        WORKBENCH_REVIEWER="rules",
        XDG_STATE_HOME=state_folder,
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
    )


def _create_repository(root: Path) -> None:
    _lay_out("start", root)
    run_git(root, "init", "--quiet", "--initial-branch=main")
    run_git(root, "config", "user.name", "you")
    run_git(root, "config", "user.email", "you@example.invalid")
    run_git(root, "add", "--all")
    run_git(root, "commit", "--quiet", "--message", "Log users in")


def _add_pairs(root: Path) -> None:
    """The demo has no model, so its judge only compares lengths, and its name says so."""
    store = JudgeStore(Repository(root))
    judge = "shorter-wins (a rule, no model)"
    decisions = []
    for key in import_file(store, _PROJECT / "pairs.jsonl").keys:
        pair = store.pairs[key]
        shorter: Choice = "a" if len(pair.a) <= len(pair.b) else "b"
        decisions.append(Decision(key, judge, shorter, shorter, reasons="It has fewer characters."))
    store.record(Results(decisions))


def play(beat: Beat, plan: Path) -> list[str]:
    """Run the real command, as a user would, and return the lines of the session."""
    root = plan.parent.parent
    if beat.edit:
        beat.edit(root)
    arguments = [beat.command, PLAN]
    if beat.command in ("falsify", "verify"):
        arguments.append("--yes")
    done = subprocess.run(
        [sys.executable, "-P", "-m", "workbench", *arguments],
        cwd=root,
        # It writes to a pipe, and would not know how much room there is for two columns.
        env=os.environ | {"COLUMNS": str(shutil.get_terminal_size().columns - 2)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    if done.returncode != beat.exit:
        raise Incomplete(f"The demo's `{beat.command}` exited {done.returncode}:\n{done.stdout}")
    lines = [line for line in done.stdout.splitlines() if line != TEXT_MARKER]
    return [f"$ workbench {' '.join(arguments)}", *lines]
