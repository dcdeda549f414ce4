"""How the tests differ between two trees that hold the same work."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from workbench.git.entries import read_entries
from workbench.git.file_changes import changes_between
from workbench.runners.roll import Case
from workbench.suite.edited_file import EditedFile, Version
from workbench.suite.halves import Halves
from workbench.suite.outline import Statement
from workbench.suite.reach import reach_of
from workbench.suite.syntax import language_of


class Source(NamedTuple):
    file: EditedFile
    test: Statement


class Edits:
    def __init__(self, halves: Halves, old: str, new: str) -> None:
        self.halves = halves
        self.old = old
        self.new = new
        changes = changes_between(halves.repo, old, new)
        contents = read_entries(halves.repo, [e for c in changes for e in (c.before, c.after)])

        def text(entry: str) -> str | None:
            if not entry:
                return None
            return contents.get(entry, entry.encode()).decode(errors="replace")

        files = [EditedFile(each.path, text(each.before), text(each.after)) for each in changes]
        self.files = {file.path: file for file in files if not file.is_only_formatted}

    @property
    def rewritten(self) -> list[EditedFile]:
        """The files that were changed or deleted, rather than added."""
        return [file for file in self.files.values() if file.old is not None]

    @cached_property
    def _reach(self) -> set[str] | None:
        return reach_of(self.halves, [self.old, self.new], self.files.values())

    @property
    def may_affect_any_test(self) -> bool:
        """A setting changed, or a helper whose users cannot be told."""
        return self._reach is None

    def leaves_alone(self, case: Case) -> bool:
        """Whether this test is the same in both trees, as are the helpers that it names."""
        if language_of(case.place) is None or case.place in (self._reach or ()):
            return False
        file = self.files.get(case.place)
        return file is None or case.title in file.untouched

    def old_source(self, case: Case) -> Source | None:
        """Where the test was written, if that is in a file that changed."""
        return _find(case, [(file, file.before) for file in self._files_for(case)])

    def new_source(self, case: Case) -> Source | None:
        return _find(case, [(file, file.after) for file in self._files_for(case)])

    def _files_for(self, case: Case) -> list[EditedFile]:
        """Go, cargo and node do not say in which file a test is."""
        if language_of(case.place) is None:
            return list(self.files.values())
        return [self.files[case.place]] if case.place in self.files else []

    def renamed(self, gone: list[Case], added: list[Case]) -> set[str]:
        """The old and the new names of the tests that were only renamed or moved."""
        if not (gone and added):
            return set()
        added = [case for case in added if not self.leaves_alone(case)]
        old, new = _by_body(gone, self.old_source), _by_body(added, self.new_source)
        return {name for body in old.keys() & new.keys() for name in old[body] + new[body]}

    @property
    def only_adds(self) -> bool:
        """Every test that there was, and all that it uses, is as it was."""
        for file in self.rewritten:
            old_tests = file.before.tests.keys()
            if not (old_tests and old_tests <= file.untouched):
                return False
        return True


def _find(case: Case, versions: list[tuple[EditedFile, Version]]) -> Source | None:
    # A Rust test's name starts with its file's module, which the file itself does not say.
    for start in range(len(case.title)):
        for file, version in versions:
            if case.title[start:] in version.tests:
                return Source(file, version.tests[case.title[start:]])
    return None


def _by_body(
    cases: list[Case], source_of: Callable[[Case], Source | None]
) -> dict[tuple[str, ...], list[str]]:
    names: dict[tuple[str, ...], list[str]] = {}
    for case in cases:
        source = source_of(case)
        # A title that is worked out as the tests run cannot be found in the source.
        body = source.test.meaning_without_name if source else case.title[-1:]
        names.setdefault(body, []).append(case.name)
    return names
