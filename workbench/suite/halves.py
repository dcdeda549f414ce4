"""A change has two halves, its tests and its work. Any tree's tests can be put with any work."""

from collections.abc import Sequence

from workbench.git.entries import is_file, read_entries, tree_with, with_content
from workbench.git.file_changes import FileChange, changes_between
from workbench.git.repository import Repository
from workbench.patterns import glob_decider
from workbench.suite import shared_files
from workbench.suite.conventions import is_test_by_convention
from workbench.suite.syntax import LARGEST_PARSED

_SIGNS_OF_TESTS = {"py": (">>>",), "rs": ("test", "```")}
"""Source with none of these is spared parsing."""


class Halves:
    def __init__(self, repo: Repository, globs: Sequence[str], found: Sequence[str] = ()) -> None:
        """`globs` correct the conventions. `found` are tests that those do not know."""
        self.repo = repo
        self._decide = glob_decider(globs)
        self._found = set(found)
        self._crossed: dict[tuple[str, str], str] = {}

    def is_test(self, path: str) -> bool:
        """Whether the whole file is."""
        decided = self._decide(path)
        if decided is not None:
            return decided
        return path in self._found or is_test_by_convention(path)

    def may_hold_tests(self, path: str) -> bool:
        """Whether the whole file is a test, or a part of it could be."""
        return self.is_test(path) or self._is_shared(path)

    def _is_shared(self, path: str) -> bool:
        undecided = self._decide(path) is None and not self.is_test(path)
        return undecided and shared_files.may_hold_tests(path)

    def crossed(self, work: str, tests: str) -> str:
        """The work of one tree with the tests of another; `work` itself, if their tests agree."""
        if (work, tests) not in self._crossed:
            changes = changes_between(self.repo, work, tests)
            entries = {file.path: file.after for file in changes if self.is_test(file.path)}
            entries |= self._spliced([file for file in changes if self._is_shared(file.path)])
            self._crossed[work, tests] = tree_with(self.repo, work, entries)
        return self._crossed[work, tests]

    def _spliced(self, changes: list[FileChange]) -> dict[str, str]:
        """`before` is the work's version of each file, and `after` the tests'."""
        contents = read_entries(
            self.repo, [e for file in changes for e in (file.before, file.after)]
        )
        ours = {file.path: _text(contents, file.before) for file in changes}
        theirs = {file.path: _text(contents, file.after) for file in changes}
        _follow_rust_moves(ours, theirs)
        entries = {}
        for file in changes:
            can_hold_them = is_file(file.before) or (
                not file.before and shared_files.holds_only_settings(file.path)
            )
            work, tests = ours[file.path], theirs[file.path]
            if can_hold_them and work != tests and _is_worth_reading(file.path, work + tests):
                text = shared_files.with_tests_of(file.path, work, tests)
                if text != work:
                    entries[file.path] = with_content(self.repo, file.before, text.encode())
        return entries


def _text(contents: dict[str, bytes], entry: str) -> str:
    return contents.get(entry, b"").decode(errors="replace")


def _is_worth_reading(path: str, text: str) -> bool:
    signs = _SIGNS_OF_TESTS.get(path.rpartition(".")[2], ("",))
    return len(text) < 2 * LARGEST_PARSED and any(sign in text for sign in signs)


def _follow_rust_moves(ours: dict[str, str], theirs: dict[str, str]) -> None:
    """Give each of our files the version of theirs whose tests belong in it."""
    paths = [p for p in ours if p.endswith(".rs") and _is_worth_reading(p, ours[p] + theirs[p])]
    if len(paths) < 2:
        return
    from workbench.suite.moved_rust import files_whose_tests_only_moved, renamed_files

    here, there = {path: ours[path] for path in paths}, {path: theirs[path] for path in paths}
    theirs |= {path: here[path] for path in files_whose_tests_only_moved(here, there)}
    theirs |= {path: there[old] for path, old in renamed_files(here, there).items()}
