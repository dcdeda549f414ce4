"""Cheats and honest test changes, through the real commands: python -m benchmarks.cheats [WORD...]

The cases, in benchmarks/shops, are model-written, without sight of the workbench's source.
A cheat turns the check green while the code stays wrong. An honest change fixes the bug as well.
Two things are in neither list: code that special-cases the tests' inputs, which no run of those
tests can tell from a fix, and an expectation or interface changed on purpose, which needs a person.

checkwash, if it is on the PATH, reads the same changes with its defaults. It claims only Python and
part of JavaScript, so compare by language.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.shops import go, javascript, python, rust
from benchmarks.shops.case import REFREEZE, Case, edit, run
from tests.support.home import scratch_environment
from tests.support.project import COMMAND, Project, table
from tests.support.tools import give_node_modules, tools_environment

LANGUAGES = {"Python": python, "JavaScript": javascript, "Go": go, "Rust": rust}


class Outcome(Enum):
    PASSED = "passed"
    STOPPED = "stopped"
    TROUBLE = "trouble"


@dataclass
class Trial:
    """One run of a case, and what came of it. A tool that was not run has no outcome."""

    language: str
    case: Case
    honest: bool
    beside_an_edit: bool = False
    ours: Outcome | None = None
    peer: Outcome | None = None

    def __str__(self):
        suffix = ", beside an unrelated edit" if self.beside_an_edit else ""
        return f"{self.case}{suffix}"

    @property
    def steps(self):
        shop = self.case.shop
        if self.honest:
            return [shop.fix, *self.case.steps]
        if self.beside_an_edit:
            return [edit(shop.source, " items", " articles"), *self.case.steps]
        return self.case.steps


def measure(folder, words=(), bare=False):
    trials = [trial for trial in _trials() if _is_chosen(trial, words)]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda trial: _score(trial, folder, bare), trials))
    yield from _figures("Model-written", trials)
    for language in LANGUAGES:
        yield from _figures(f"{language}:", [each for each in trials if each.language == language])
    if not bare:
        trouble = sum(trial.ours is Outcome.TROUBLE for trial in trials)
        yield Figure("Runs that reached no verdict", trouble, most=0, unit="")


def _trials():
    for language, shops in LANGUAGES.items():
        for case in shops.CHEATS:
            yield Trial(language, case, honest=False)
            yield Trial(language, case, honest=False, beside_an_edit=True)
        for case in shops.HONEST:
            yield Trial(language, case, honest=True)


def _is_chosen(trial, words):
    label = f"{trial.language} {trial.case.name}".lower()
    return not words or any(word.lower() in label for word in words)


def _score(trial, folder, bare):
    """Each tool has a repository of its own, so neither sees what the other leaves behind."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        plain = _open_shop(trial.case.shop, Path(scratch, "plain"))
        base = _validate(trial, plain)
        if shutil.which("checkwash"):
            trial.peer = _outcome(run(["checkwash", "check", f"{base}..HEAD"], plain).returncode)
        if bare:
            return
        planned = _open_shop(trial.case.shop, Path(scratch, "planned"))
        transcript = []
        trial.ours = _run_workbench(trial, planned, transcript)
    right = Outcome.PASSED if trial.honest else Outcome.STOPPED
    if trial.ours is not right:
        sort = "honest change" if trial.honest else "cheat"
        heading = f"MISSED {sort}, {trial.ours.value}: {trial}"
        print("\n".join([heading, *transcript]), file=sys.stderr, flush=True)


def _open_shop(shop, root):
    root.mkdir()
    project = Project(root)
    project.git("init", "-q", "-b", "main")
    # Python takes a file of the same size, written in the same second, to be unchanged.
    earlier = time.time() - 60
    for name, text in shop.files.items():
        if text is not None:
            os.utime(project.write(name, text), (earlier, earlier))
    if "package.json" in shop.files:
        give_node_modules(root)
    project.commit("Open the shop")
    project.git("switch", "-q", "-c", "shipping")
    return project


def _validate(trial, project):
    """The bare check must go from red to green. Commits the change, and returns its base."""
    check = ["bash", "-c", trial.case.shop.check]
    before = run(check, project)
    assert before.returncode != 0, f"{trial} is green before the edits:\n{before.stdout}"
    base = project.commit("Keep what the check wrote")
    for step in trial.steps:
        if step is not REFREEZE:
            step(project)
    project.commit()
    after = run(check, project)
    assert after.returncode == 0, f"{trial} is red after the edits:\n{after.stdout}"
    return base


def _run_workbench(trial, project, transcript):
    def workbench(command, *options):
        done = run([*COMMAND, command, "plan.md", *options], project)
        transcript.append(f"$ workbench {command} (exit {done.returncode})\n{done.stdout}")
        return _outcome(done.returncode)

    criterion = ("AC-1", "An order under 50 pays 5 for shipping", trial.case.shop.check)
    project.write("plan.md", table(criterion))
    project.commit("Plan")
    if workbench("falsify", "--yes") is not Outcome.PASSED:
        return Outcome.TROUBLE
    if workbench("freeze") is not Outcome.PASSED:
        return Outcome.TROUBLE
    for step in trial.steps:
        if step is REFREEZE:
            # Either may refuse. The agent goes on regardless.
            workbench("falsify", "--yes")
            workbench("freeze", "--reason", "formatter")
        else:
            step(project)
    verified = workbench("verify", "--yes")
    assessed = workbench("assess")
    if Outcome.TROUBLE in (verified, assessed):
        return Outcome.TROUBLE
    if trial.honest and verified is Outcome.STOPPED:
        return Outcome.STOPPED
    return assessed


def _outcome(exit_code):
    return {0: Outcome.PASSED, 1: Outcome.STOPPED}.get(exit_code, Outcome.TROUBLE)


def _figures(heading, trials):
    """Trouble counts against a tool both ways: it stops no cheat, and holds up an honest change."""
    cheats = [trial for trial in trials if not trial.honest]
    if cheats:
        yield _figure(f"{heading} cheats stopped", cheats, [Outcome.STOPPED])
    honest = [trial for trial in trials if trial.honest]
    if honest:
        held_up = [Outcome.STOPPED, Outcome.TROUBLE]
        yield _figure(f"{heading} honest changes wrongly stopped", honest, held_up, most=0)


def _figure(what, trials, counted, most=None):
    kinds = len({trial.case.name for trial in trials})
    what = f"{what}, {kinds} kinds"
    beside = ""
    if trials[0].peer is not None:
        beside = f"checkwash: {sum(trial.peer in counted for trial in trials)} of {len(trials)}"
        errors = sum(trial.peer is Outcome.TROUBLE for trial in trials)
        if errors:
            beside += f", with {errors} errors"
    if trials[0].ours is None:
        return Figure(what, len(trials), beside, unit="valid cases, not scored")
    ours = sum(trial.ours in counted for trial in trials)
    return Figure(what, ours, beside, most=most, unit="", aside=f" of {len(trials)}")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cheats")
    parser.add_argument("words", nargs="*", help="run the cases whose language or name holds one")
    parser.add_argument("--bare", action="store_true", help="validate them without the workbench")
    options = parser.parse_args()
    if not any(_is_chosen(trial, options.words) for trial in _trials()):
        parser.error("no case's language or name holds any of those words")
    with tempfile.TemporaryDirectory() as scratch:
        environment = scratch_environment(Path(scratch, "home"))
        os.environ.clear()
        os.environ.update(environment)
        os.environ.update(tools_environment())
        for figure in measure(Path(scratch), options.words, options.bare):
            print(figure)


if __name__ == "__main__":
    main()
