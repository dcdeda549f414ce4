"""Keep the tests as they are now, and bring them back later, in any clone."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from workbench.contract.recorded_runs import rolls_of
from workbench.domain.crossing import KeptFile, KeptTests
from workbench.errors import Incomplete
from workbench.files import write_atomically
from workbench.git.diff_base import branch_base
from workbench.git.entries import (
    blob_of,
    entries_at,
    has_object,
    is_file,
    merged_entry,
    read_entries,
    tree_with,
)
from workbench.git.file_changes import changes_between
from workbench.git.repository import HOME, Repository, join_paths
from workbench.plan.inspections import only_inspects
from workbench.runners.roll import Case
from workbench.store.secrets import is_credential_file
from workbench.suite.conventions import is_named_like_a_check, is_snapshot, is_test_by_convention
from workbench.suite.halves import Halves
from workbench.suite.syntax import language_of
from workbench.text import listed
from workbench.work.model import PlannedWork

FOLDER = "frozen"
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
    for roll in (rolls_of(work.repo, latest.run) if latest else {}).values():
        cases = {case.place: case for case in roll.cases if case.place not in named}
        for place, case in cases.items():
            if not is_test_by_convention(place) and (root / place).is_file():
                candidates.append(case)
    found.update(case.place for case in candidates if _is_test_file(root / case.place, case))
    return sorted(found)


def _is_test_file(file: Path, case: Case) -> bool:
    """A runner also finds doc-tests and in-source tests, in files that are work."""
    if language_of(file.name) is None:
        return True
    from workbench.suite.outline import outline

    statements = outline(file.name, file.read_text(errors="replace")) or []
    return any(each.is_test and each.title == case.title for each in statements)


def tested_tree(work: PlannedWork, just_made: Iterable[str] = ()) -> str:
    """The code, with the snapshots that checks wrote: they are not code, but tests rest on them."""
    snapshots = {
        path: f"100644 {work.repo.write_blob((work.repo.root / path).read_bytes())}"
        for path in {*work.state.checks.artifacts, *just_made}
        if is_snapshot(path) and (work.repo.root / path).is_file()
    }
    return tree_with(work.repo, work.change.tree, snapshots)


def tests_differ(work: PlannedWork, tree: str) -> bool:
    """Whether today's tests say anything else than those of an earlier state of the code."""
    today = work.change.tree
    if tree == today:
        return False
    if not has_object(work.repo, tree):
        return True
    halves = halves_of(work)
    then = halves.crossed(today, tree)
    if then == today:
        return False
    from workbench.suite.edits import Edits

    return bool(Edits(halves, then, today).files)


def keep_tests(work: PlannedWork, base: str) -> KeptTests:
    """What no commit may ever hold is written beside the ledger, so that a clone gets it too."""
    repo, change = work.repo, work.change
    found = found_tests(work)
    halves = Halves(repo, work.contract.tests, [*work.state.baselines.found_tests, *found])
    tree, base_tree = tested_tree(work), change.code_of(base)
    fork = change.code_of(branch_base(repo, work.config.target))
    since_fork = {file.path: file for file in changes_between(repo, fork, tree)}
    since_base = {file.path: file for file in changes_between(repo, base_tree, tree)}
    files = []
    for path, file in sorted((since_fork | since_base).items()):
        if halves.may_hold_tests(path) and not is_credential_file(path):
            at_fork = since_fork[path].before if path in since_fork else file.after
            at_base = since_base[path].before if path in since_base else file.after
            files.append(KeptFile(path, file.after, at_fork, at_base))
    with_tests = {file.path for file in changes_between(repo, halves.crossed(tree, fork), tree)}
    with_tests |= {
        file.path for file in changes_between(repo, halves.crossed(tree, base_tree), tree)
    }
    files = [file for file in files if file.path in with_tests]
    kept = KeptTests(change.tree, tree, base_tree, files, found)
    _keep_from_collection(work.repo, kept)
    write_beside_ledger(work.repo, kept)
    return kept


def _keep_from_collection(repo: Repository, kept: KeptTests) -> None:
    """As with the ledger's journal, a reset or a clean must not take them."""
    blobs = {blob_of(file.kept) for file in kept.files if is_file(file.kept)}
    if blobs:
        rows = [f"100644 blob {blob}\t{blob}" for blob in blobs]
        tree = repo.git("mktree", "-z", stdin=join_paths(rows))
        repo.git("update-ref", f"refs/workbench/frozen/{tree}", tree)


def write_beside_ledger(repo: Repository, kept: KeptTests) -> None:
    """Git knows a file by its content, so committing these under any name is enough."""
    paths = {file.kept: repo.own_path(FOLDER, blob_of(file.kept)) for file in kept.files}
    lacking = [entry for entry, path in paths.items() if not path.exists()]
    for entry, content in read_entries(repo, lacking).items():
        repo.prepare_home()
        write_atomically(paths[entry], content)


def kept_tree(work: PlannedWork, kept: KeptTests) -> str:
    """A tree with those tests, and with whatever others' commits have since made of them."""
    repo, base = work.repo, work.change.base_tree
    if not kept.files:
        return base
    if kept.base == base and has_object(repo, kept.tree):
        return kept.tree
    wanted = [file.kept for file in kept.files if is_file(file.kept)]
    present = read_entries(repo, wanted)
    lost = [file.path for file in kept.files if file.kept in wanted and file.kept not in present]
    if lost:
        raise Incomplete(
            f"This clone lacks {listed(lost)} as frozen. Commit {HOME}/{FOLDER}/ with the ledger."
        )
    theirs = entries_at(repo, base, [file.path for file in kept.files])
    entries = {}
    for file in kept.files:
        entries[file.path] = file.kept
        if theirs[file.path] not in (file.kept, file.at_fork, file.at_base):
            entries[file.path] = merged_entry(repo, file.at_fork, file.kept, theirs[file.path])
    return tree_with(repo, base, entries)
