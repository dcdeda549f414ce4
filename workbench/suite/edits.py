"""How the tests differ between two trees that hold the same work."""

import re
from functools import cached_property
from posixpath import basename

from workbench.git.entries import read_entries
from workbench.git.file_changes import changes_between
from workbench.runners.roll import Case
from workbench.suite.conventions import is_test_module, module_of_snapshot
from workbench.suite.edited_file import EditedFile
from workbench.suite.halves import Halves
from workbench.suite.outline import Statement
from workbench.suite.syntax import language_of

OLD, NEW = 0, 1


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

    @cached_property
    def _with_new_snapshots(self) -> set[str | None]:
        return set(map(module_of_snapshot, self.files))

    @cached_property
    def may_affect_any_test(self) -> bool:
        """A helper, a fixture or a setting changed, or a test file that others rest on."""
        modules = []
        for path, file in self.files.items():
            is_doctest = path.endswith(".py") and not self.halves.is_test(path)
            if is_test_module(path) and not file.may_affect_other_files:
                modules.append(path)
            elif not (is_doctest or module_of_snapshot(path) or path.endswith(".md")):
                return True
        return bool(modules) and self._is_any_imported(modules)

    def _is_any_imported(self, modules: list[str]) -> bool:
        names = "|".join(re.escape(basename(path).rpartition(".")[0]) for path in modules)
        pattern = rf"(import|from|require|pytest_plugins)[^A-Za-z].*({names})([^A-Za-z0-9_]|$)"
        sources = ("*.py", "*.[jt]s", "*.[cm][jt]s", "*.[jt]sx")
        found = self.halves.repo.try_git("grep", "-lE", "-e", pattern, self.new, "--", *sources)
        return bool(found)

    def leaves_alone(self, case: Case) -> bool:
        """Whether it is certain that this test's own file says the same of it in both trees."""
        if language_of(case.place) is None or case.place in self._with_new_snapshots:
            return False
        file = self.files.get(case.place)
        return file is None or case.title in file.untouched

    def source_of(self, case: Case, side: int) -> tuple[EditedFile, Statement] | None:
        """Where the test is written, if that is in a file that changed."""
        if language_of(case.place):
            files = [self.files[case.place]] if case.place in self.files else []
        else:
            files = list(self.files.values())
        for file in files:
            for test in file.tests(side):
                # A Rust test's name starts with its file's module.
                if case.title[-len(test.title) :] == test.title:
                    return file, test
        return None

    def renamed(self, gone: list[Case], added: list[Case]) -> set[str]:
        """The old and the new names of the tests that were only renamed or moved."""
        old, new = self._by_body(gone, OLD), self._by_body(added, NEW)
        return {name for body in old.keys() & new.keys() for name in old[body] + new[body]}

    def _by_body(self, cases: list[Case], side: int) -> dict[tuple[str, ...], list[str]]:
        names: dict[tuple[str, ...], list[str]] = {}
        for case in cases:
            found = self.source_of(case, side)
            if found:
                names.setdefault(found[1].meaning_without_name, []).append(case.name)
        return names

    @property
    def only_adds(self) -> bool:
        """Every test that there was, and all that it uses, is as it was."""
        for file in self.files.values():
            old_tests = {test.title for test in file.tests(OLD)}
            if file.old is not None and not (old_tests and old_tests <= file.untouched):
                return False
        return True
