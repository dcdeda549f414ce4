"""A change has two halves, its tests and its work. Any tree's tests can be put with any work."""

from collections.abc import Sequence

from workbench.git.entries import is_file, read_entries, tree_with, with_content
from workbench.git.file_changes import FileChange, changes_between
from workbench.git.repository import Repository
from workbench.patterns import glob_decider
from workbench.suite import shared_files
from workbench.suite.conventions import is_test_by_convention
from workbench.suite.syntax import LARGEST_PARSED

_SIGNS_OF_TESTS = {"py": (b">>>",), "rs": (b"test", b"```")}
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
        entries = {}
        for file in changes:
            if file.before and not is_file(file.before):
                continue
            if not file.before and not shared_files.holds_only_settings(file.path):
                continue
            ours = contents.get(file.before, b"")
            theirs = contents.get(file.after or _moved_from(file, changes, contents), b"")
            if _is_worth_reading(file.path, ours + theirs):
                work = ours.decode(errors="replace")
                text = shared_files.with_tests_of(file.path, work, theirs.decode(errors="replace"))
                if text != work:
                    entries[file.path] = with_content(self.repo, file.before, text.encode())
        return entries


def _is_worth_reading(path: str, content: bytes) -> bool:
    signs = _SIGNS_OF_TESTS.get(path.rpartition(".")[2], (b"",))
    return len(content) < 2 * LARGEST_PARSED and any(sign in content for sign in signs)


def _moved_from(file: FileChange, changes: list[FileChange], contents: dict[str, bytes]) -> str:
    """For a Rust file that only the work has: the one most like it that only the tests have."""
    if not file.path.endswith(".rs"):
        return ""
    lines = set(contents.get(file.before, b"").splitlines())
    best, most_shared = "", 0
    for other in changes:
        if other.status == "A" and other.path.endswith(".rs"):
            other_lines = set(contents.get(other.after, b"").splitlines())
            shared = len(lines & other_lines)
            if shared > most_shared and 2 * shared > len(other_lines):
                best, most_shared = other.after, shared
    return best
