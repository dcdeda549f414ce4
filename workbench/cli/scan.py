"""scan and lessons."""

import os
from collections.abc import Iterator
from pathlib import Path

import click

from workbench.cli.output import (
    json_option,
    mark_as_export,
    say,
    say_done,
    say_fault,
    say_json,
    say_warning,
)
from workbench.errors import BadInput, Incomplete
from workbench.git.repository import Repository, repository_here
from workbench.git.trees import Disk
from workbench.marks import SEVERITY_TONES
from workbench.rules.lessons import FOLDERS, Lessons, load_folder, load_lessons
from workbench.rules.scan import Hit, Scanner, disproof
from workbench.rules.sources import Source, changed_lines, whole_files
from workbench.store.secrets import redact
from workbench.text import counted, shorten, squeeze

_folder_option = click.option(
    "--lessons",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Use only the lessons in this folder.",
)


def _load_lessons(folder: Path | None) -> Lessons:
    if folder is None:
        repo = repository_here()
        found = load_lessons(Disk(repo, FOLDERS) if repo else None)
    else:
        found = load_folder(folder, str(folder))
        if not found.usable and not found.problems:
            raise BadInput(f"{folder} holds no lesson. A lesson is a .md file with front matter.")
    for problem in found.problems:
        say(("✗ invalid lesson ", "bad"), problem, err=True)
    return found


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@_folder_option
@click.option("--base", metavar="REF", help="Scan what changed since this.")
@json_option
def scan(paths: tuple[Path, ...], folder: Path | None, base: str | None, as_json: bool) -> int:
    """With no PATH, only the lines changed since the freeze, or else on this branch.

    Exits 1 if a pattern fires; otherwise 2 if a lesson is invalid, and 3 if one hangs.
    """
    if paths and base:
        raise click.UsageError("Give paths or --base, not both.")
    found = _load_lessons(folder)
    scanner = Scanner(found.usable)
    lesson_files = {os.path.normpath(lesson.path) for lesson in found.usable}
    hits: list[Hit] = []
    files = 0
    sources = whole_files(paths) if paths else _changed_since(base)
    for path, text, lines in sources:
        if path not in lesson_files:
            hits += scanner.scan(path, text, lines)
            files += 1
    for problem in scanner.too_slow:
        say_fault(problem, err=True)
    if as_json:
        problems = found.problems + scanner.too_slow
        say_json(findings=[_as_json(hit) for hit in hits], files=files, problems=problems)
    else:
        mark_as_export()
        for hit in hits:
            _say_hit(hit)
        where = counted(files, "file" if paths else "changed file")
        say((f"{counted(len(hits), 'finding')} in {where}.", "quiet"), err=True)
    if hits:
        return 1
    if scanner.too_slow:
        return Incomplete.exit_code
    return BadInput.exit_code if found.problems else 0


def _changed_since(base: str | None) -> Iterator[Source]:
    from workbench.work.active_plan import start_of_work

    repo = Repository(Path.cwd())
    return changed_lines(repo, repo.require_commit(base) if base else start_of_work(repo))


def _say_hit(hit: Hit) -> None:
    lesson = hit.lesson
    level = (f"{lesson.level} ", SEVERITY_TONES[lesson.level])
    advice = (f" [{lesson.name}] Fix: {squeeze(lesson.fix)}", "quiet")
    say((f"{hit.path}:{hit.line}: ", "code"), level, lesson.title, advice)


def _as_json(hit: Hit) -> dict[str, object]:
    lesson = hit.lesson
    return {
        "lesson": lesson.name,
        "path": hit.path,
        "line": hit.line,
        "severity": lesson.level,
        "title": lesson.title,
        "text": shorten(redact(hit.text.strip()), 200),
        "fix": lesson.fix,
    }


@click.group()
def lessons() -> None:
    """They are read from .workbench/lessons/ and docs/lessons/, beside the built-in ones."""


@lessons.command()
@_folder_option
@json_option
def check(folder: Path | None, as_json: bool) -> int:
    """Try each pattern on its examples.

    It must fire on the bad one, and not on the good one.
    """
    found = _load_lessons(folder)
    tried = [(lesson, disproof(lesson)) for lesson in Scanner(found.usable).lessons]
    proved = [lesson for lesson, why in tried if not why]
    if as_json:
        rows = [{"lesson": lesson.name, "holds": not why, "why": why} for lesson, why in tried]
        say_json(lessons=rows, problems=found.problems)
    else:
        for lesson, why in tried:
            if why:
                say_fault(f"{lesson.path}: {why}")
            elif not lesson.example.good.strip():
                say_warning(f"{lesson.path}: it has no good example")
        say(f"{len(proved)} of {counted(len(tried), 'pattern')} proved.")
    if len(proved) < len(tried):
        return 1
    return BadInput.exit_code if found.problems else 0


@lessons.command()
@click.argument("words", metavar="[PLAN] FINDING", nargs=-1, required=True)
@click.option("--branch", is_flag=True, help="Commit it on a new branch, for a pull request.")
def draft(words: tuple[str, ...], branch: bool) -> None:
    """Draft a lesson from a confirmed finding, and test it."""
    from workbench.authoring.lesson_drafts import draft_lesson, propose_lesson, save_lesson
    from workbench.cli.common import open_work
    from workbench.cli.options import plan_and_id

    plan, name = plan_and_id(words)
    work = open_work(plan)
    drafted = draft_lesson(work, name)
    where = f"the branch {propose_lesson(work, drafted)}" if branch else save_lesson(work, drafted)
    say((drafted.text, "quiet"))
    say_done(f"Wrote {where}. {drafted.trial}")
