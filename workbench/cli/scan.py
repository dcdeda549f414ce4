"""scan and lessons."""

import os
from pathlib import Path

import click

from workbench.cli.output import json_option, mark_as_export, say, say_json
from workbench.errors import BadInput, Incomplete
from workbench.git.repository import Repository, repository_here
from workbench.git.trees import Disk
from workbench.marks import SEVERITY_TONES
from workbench.rules.lessons import FOLDERS, Lessons, load_folder, load_lessons
from workbench.rules.scan import Hit, Scanner, disproof
from workbench.rules.sources import changed_lines, whole_files
from workbench.store.secrets import redact
from workbench.text import counted, shorten, squeeze

_folder_option = click.option(
    "--lessons",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Use only the lessons in this folder.",
)


def _lessons(folder: Path | None) -> Lessons:
    if folder is None:
        found = load_lessons(Disk(repo, FOLDERS) if (repo := repository_here()) else None)
    elif not ((found := load_folder(folder, str(folder))).usable or found.problems):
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
    found = _lessons(folder)
    if paths:
        sources = whole_files(paths)
    else:
        from workbench.work.active_plan import start_of_work

        repo = Repository(Path.cwd())
        sources = changed_lines(repo, repo.require_commit(base) if base else start_of_work(repo))
    scanner, own = Scanner(found.usable), {os.path.normpath(each.path) for each in found.usable}
    by_file = [scanner.scan(*source) for source in sources if source[0] not in own]
    hits = [hit for some in by_file for hit in some]
    for problem in scanner.too_slow:
        say(("✗ ", "bad"), problem, err=True)
    if as_json:
        problems = found.problems + scanner.too_slow
        say_json(findings=list(map(_as_json, hits)), files=len(by_file), problems=problems)
    else:
        mark_as_export()
        for hit in hits:
            lesson = hit.lesson
            level = (f"{lesson.level} ", SEVERITY_TONES[lesson.level])
            advice = (f" [{lesson.name}] Fix: {squeeze(lesson.fix)}", "quiet")
            say((f"{hit.path}:{hit.line}: ", "code"), level, lesson.title, advice)
        where = counted(len(by_file), "file" if paths else "changed file")
        say((f"{counted(len(hits), 'finding')} in {where}.", "quiet"), err=True)
    if hits:
        return 1
    return Incomplete.exit_code if scanner.too_slow else BadInput.exit_code * bool(found.problems)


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
    found = _lessons(folder)
    tried = [(each, disproof(each)) for each in Scanner(found.usable).lessons]
    failed = [(each, why) for each, why in tried if why]
    if as_json:
        rows = [{"lesson": each.name, "holds": not why, "why": why} for each, why in tried]
        say_json(lessons=rows, problems=found.problems)
    else:
        for each, why in tried:
            if why or not each.example.good.strip():
                mark = ("✗ ", "bad") if why else ("! ", "warn")
                say(mark, f"{each.path}: {why or 'it has no good example'}")
        say(f"{len(tried) - len(failed)} of {counted(len(tried), 'pattern')} proved.")
    return 1 if failed else BadInput.exit_code * bool(found.problems)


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
    say(("✓ ", "good"), f"Wrote {where}. {drafted.trial}")
