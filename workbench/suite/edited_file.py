"""Two versions of one test file, and which of its tests the edit can affect."""

import re
from collections import defaultdict
from functools import cached_property

from workbench.suite.outline import Statement, Title, outline
from workbench.suite.syntax import language_of

# What a test does with these outlives it. They only widen a run; no verdict rests on them.
_LEAVES_A_MARK = re.compile(
    r"^\s*(?!self\.|cls\.)\w+(?:\.\w+)+(?:\[.*\])? *[+-]?=(?!=)"
    r"|(?<!monkeypatch\.)\b(?:setattr|exec|reload)\(|\.start\(\)|__dict__|__enter__|sys\.modules",
    re.M,
)


class Version:
    """One side of the edit."""

    def __init__(self, path: str, text: str | None) -> None:
        statements = outline(path, text or "")
        self.is_readable = statements is not None
        self.statements = statements or []
        self.by_title: dict[Title, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            self.by_title[statement.title].append(statement)
        self.tests = {each.title: each for each in self.statements if each.is_test}

    def order(self, among: set[Title]) -> list[Title]:
        """Sorting imports is a formatter's job, so their order does not count."""
        return [
            each.title for each in self.statements if each.title in among and not each.is_import
        ]


class EditedFile:
    def __init__(self, path: str, old: str | None, new: str | None) -> None:
        """A text is None where there is no such file."""
        self.path = path
        self.old = old
        self.new = new

    @cached_property
    def before(self) -> Version:
        return Version(self.path, self.old)

    @cached_property
    def after(self) -> Version:
        return Version(self.path, self.new)

    @property
    def _is_readable(self) -> bool:
        return self.before.is_readable and self.after.is_readable

    @cached_property
    def _edited(self) -> list[Statement]:
        """The statements of either version that the other does not have."""
        edited = []
        for title in self.before.by_title.keys() | self.after.by_title.keys():
            old, new = self.before.by_title.get(title, []), self.after.by_title.get(title, [])
            if len(old) != len(new) or not all(map(_are_alike, old, new)):
                edited += [*old, *new]
        return edited

    @cached_property
    def edited_tests(self) -> set[Title]:
        return {statement.title for statement in self._edited if statement.is_test}

    @cached_property
    def _is_reordered(self) -> bool:
        kept = self.before.by_title.keys() - {statement.title for statement in self._edited}
        return self.before.order(kept) != self.after.order(kept)

    @cached_property
    def _leaves_a_mark(self) -> bool:
        return any(_LEAVES_A_MARK.search(statement.source) for statement in self._edited)

    @property
    def is_only_formatted(self) -> bool:
        if self.old is None or self.new is None or not self._is_readable:
            return False
        return not (self._edited or self._is_reordered)

    @property
    def may_affect_other_files(self) -> bool:
        """JavaScript's runners give each file a world of its own."""
        return language_of(self.path) == "python" and (self._leaves_a_mark or not self._is_readable)

    @cached_property
    def untouched(self) -> set[Title]:
        """The tests that are the same in both versions, as is all that they use."""
        return {title for title in self.before.tests if not _rests_on(title) & self._touched}

    @property
    def touched_names(self) -> set[str]:
        """Among them the empty name, if the edit may affect everything in the file."""
        return {title[-1] for title in self._touched}

    @cached_property
    def _touched(self) -> set[Title]:
        """What was edited, and all that uses that."""
        if not self._is_readable or self._leaves_a_mark or self._is_reordered:
            return {("",)}
        users = defaultdict(list)
        for statement in self.before.statements:
            for word in statement.words:
                users[word].append(statement)
        touched: set[Title] = set()
        waiting = list(self._edited)
        while waiting:
            statement = waiting.pop()
            if statement.title not in touched:
                touched.add(statement.title)
                waiting += users[statement.name]
        return touched


def _rests_on(test: Title) -> set[Title]:
    """Itself, and the nameless statements of each scope around it."""
    return {test, *((*test[:depth], "") for depth in range(len(test)))}


def _are_alike(one: Statement, other: Statement) -> bool:
    return one.source == other.source or one.meaning == other.meaning
