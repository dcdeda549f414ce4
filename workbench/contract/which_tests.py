"""Which of a project's files count as tests, for one plan."""

import os
import re
from pathlib import Path

from workbench.contract.recorded_runs import rolls_of
from workbench.git.file_changes import FileChange
from workbench.git.repository import HOME
from workbench.plan.inspections import only_inspects
from workbench.runners.roll import Case
from workbench.suite.conventions import is_named_like_a_check, is_test_by_convention
from workbench.suite.halves import Halves
from workbench.suite.support_files import support_files
from workbench.suite.syntax import language_of
from workbench.text import listed
from workbench.work.model import PlannedWork

_SCRIPT_SUFFIXES = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
_WORD = re.compile(r"[\w./@+-]+")


def halves_of(work: PlannedWork) -> Halves:
    """Once there is a freeze, only a refreeze can change what counts as a test."""
    frozen = work.state.frozen
    if frozen:
        return Halves(work.repo, frozen.contract.tests, work.state.baselines.found_tests)
    return Halves(work.repo, work.contract.tests, found_tests(work))


def files_taken_for_tests(work: PlannedWork) -> list[str]:
    is_test = halves_of(work).is_test
    return [path for path in work.repo.files() if is_test(path) and not path.startswith(HOME)]


def uncommitted_tests(work: PlannedWork, halves: Halves) -> list[FileChange]:
    uncommitted = work.change.since(work.repo.head or work.repo.empty_tree).files
    return [file for file in uncommitted if halves.is_test(file.path)]


def summarise_paths(paths: list[str]) -> str:
    """By their top folders, such as `12 files in tests/, conftest.py`."""
    folders: dict[str, list[str]] = {}
    for path in paths:
        folders.setdefault(path.partition("/")[0], []).append(path)
    parts = [
        inside[0] if len(inside) == 1 else f"{len(inside):,} files in {folder}/"
        for folder, inside in folders.items()
    ]
    return listed(parts, 8) or "no whole file yet"


def paths_named(command: str) -> list[str]:
    return [os.path.normpath(word) for word in dict.fromkeys(_WORD.findall(command))]


def found_tests(work: PlannedWork) -> list[str]:
    """Files that no convention names: scripts that checks run, and where a runner found tests."""
    commands = [criterion.command or "" for criterion in work.checked]
    named = {name for each in commands if not only_inspects(each) for name in paths_named(each)}
    root = work.repo.root
    # One with a suffix may be written later.
    found = {
        name
        for name in filter(is_named_like_a_check, named)
        if (root / name).is_file() or name.endswith(_SCRIPT_SUFFIXES)
    }
    candidates = []
    latest = work.state.checks.latest
    rolls = rolls_of(work.repo, latest.run) if latest else {}
    for criterion in work.checked:
        roll = rolls.get(criterion.id)
        if roll is None:
            continue
        # A shell script that starts a runner holds its settings.
        found.update(
            name
            for name in paths_named(criterion.command or "")
            if _is_script_that_tests(root / name)
        )
        cases = {case.place: case for case in roll.cases if case.place not in named}
        for place, case in cases.items():
            if not is_test_by_convention(place) and (root / place).is_file():
                candidates.append(case)
    found.update(case.place for case in candidates if _is_test_file(root / case.place, case))
    if named:
        found |= support_files(work.repo)
    return sorted(path for path in found if not is_test_by_convention(path))


def _is_script_that_tests(file: Path) -> bool:
    return file.suffix in (".sh", ".bash") and file.is_file() and b"test" in file.read_bytes()


def _is_test_file(file: Path, case: Case) -> bool:
    """A runner also finds doc-tests and in-source tests, in files that are work."""
    if language_of(file.name) is None:
        return True
    from workbench.suite.outline import outline

    statements = outline(file.name, file.read_text(errors="replace")) or []
    return any(each.is_test and each.title == case.title for each in statements)
