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


class EditedFile:
    def __init__(self, path: str, old: str | None, new: str | None) -> None:
        """A version is None where there is no such file."""
        self.path = path
        self.old = old
        self.new = new

    @cached_property
    def _outlines(self) -> tuple[dict[Title, list[Statement]], dict[Title, list[Statement]]] | None:
        old, new = outline(self.path, self.old or ""), outline(self.path, self.new or "")
        if old is None or new is None:
            return None
        return _by_title(old), _by_title(new)

    @cached_property
    def _edited(self) -> list[Statement]:
        """The statements of either version that the other does not have."""
        old, new = self._outlines or ({}, {})
        edited = []
        for title in old.keys() | new.keys():
            before, after = old.get(title, []), new.get(title, [])
            if len(before) != len(after) or not all(map(_are_alike, before, after)):
                edited += [*before, *after]
        return edited

    @property
    def is_only_formatted(self) -> bool:
        if self.old is None or self.new is None or self._outlines is None or self._edited:
            return False
        old, new = self._outlines
        # In these, the order of statements decides what a name means, and what runs first.
        return _in_order(old) == _in_order(new)

    @property
    def may_affect_other_files(self) -> bool:
        if language_of(self.path) != "python":
            return False
        return self._outlines is None or self._leaves_a_mark

    @cached_property
    def _leaves_a_mark(self) -> bool:
        return any(_LEAVES_A_MARK.search(statement.source) for statement in self._edited)

    @cached_property
    def untouched(self) -> set[Title]:
        """The tests that are the same in both versions, as is all that they use."""
        if self._outlines is None or self._leaves_a_mark:
            return set()
        old, _ = self._outlines
        everything = [statement for group in old.values() for statement in group]
        users = defaultdict(list)
        for statement in everything:
            for word in statement.words:
                users[word].append(statement)
        touched: set[Title] = set()
        waiting = list(self._edited)
        while waiting:
            statement = waiting.pop()
            if statement.title not in touched:
                touched.add(statement.title)
                waiting += users[statement.name]
        return {
            statement.title
            for statement in everything
            if statement.is_test
            and statement.title not in touched
            and not any(
                (*statement.scope[:depth], "") in touched for depth in range(len(statement.title))
            )
        }

    def tests(self, side: int) -> list[Statement]:
        """Those of the old version, for 0, or of the new."""
        if self._outlines is None:
            return []
        return [group[-1] for group in self._outlines[side].values() if group[-1].is_test]

    @property
    def edited_tests(self) -> set[Title]:
        return {statement.title for statement in self._edited if statement.is_test}


def _by_title(statements: list[Statement]) -> dict[Title, list[Statement]]:
    grouped: dict[Title, list[Statement]] = {}
    for statement in statements:
        grouped.setdefault(statement.title, []).append(statement)
    return grouped


def _in_order(grouped: dict[Title, list[Statement]]) -> list[Title]:
    return [title for title, group in grouped.items() if group[0].is_test or not title[-1]]


def _are_alike(one: Statement, other: Statement) -> bool:
    return one.source == other.source or one.meaning == other.meaning
