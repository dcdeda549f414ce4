"""Keep the tests as they are now, and bring them back later, in any clone."""

from collections.abc import Iterable

from workbench.contract.which_tests import found_tests, halves_of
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
from workbench.store.secrets import is_credential_file
from workbench.suite.conventions import is_snapshot
from workbench.suite.halves import Halves
from workbench.text import listed
from workbench.work.model import PlannedWork

FOLDER = "frozen"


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
    edited = _edited_tests(halves, fork, tree) | _edited_tests(halves, base_tree, tree)
    paths = sorted(path for path in edited if not is_credential_file(path))
    today, at_fork, at_base = (entries_at(repo, each, paths) for each in (tree, fork, base_tree))
    files = [KeptFile(path, today[path], at_fork[path], at_base[path]) for path in paths]
    kept = KeptTests(change.tree, tree, base_tree, files, found)
    _keep_from_collection(work.repo, kept)
    write_beside_ledger(work.repo, kept)
    return kept


def _edited_tests(halves: Halves, old: str, new: str) -> set[str]:
    return {file.path for file in changes_between(halves.repo, halves.crossed(new, old), new)}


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
