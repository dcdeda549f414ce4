"""Rust's inline tests move with the code that they test, from one file to another."""

import re
from collections.abc import Mapping

from workbench.suite.outline import Statement, outline
from workbench.suite.shared_files import inline_rust_tests


def files_whose_tests_only_moved(ours: Mapping[str, str], theirs: Mapping[str, str]) -> set[str]:
    """Both map the same paths to two versions of each file. Ours of these need no splicing."""
    here = {path: _items(text) for path, text in ours.items()}
    there = {path: _items(text) for path, text in theirs.items()}
    all_here = {meaning for items in here.values() for meaning in items}
    all_there = {meaning: item for items in there.values() for meaning, item in items.items()}
    used = {word for item in all_there.values() for word in item.words}
    found = set()
    for path, items in here.items():
        lacking, extra = there[path].keys() - items.keys(), items.keys() - there[path].keys()
        has_moved = lacking & all_here or extra & all_there.keys()
        # A new helper could take the place of the function under test.
        new = [items[meaning] for meaning in extra - all_there.keys()]
        shadows = any(not item.is_test and item.name in used for item in new)
        if has_moved and lacking <= all_here and not shadows:
            found.add(path)
    return found


def renamed_files(ours: Mapping[str, str], theirs: Mapping[str, str]) -> dict[str, str]:
    """For files that only we have, the one that only they have from which each came."""
    added = {path: set(text.splitlines()) for path, text in ours.items() if not theirs[path]}
    renamed = {}
    for path, text in theirs.items():
        lines = set(text.splitlines())
        if added and lines and not ours[path]:
            shared = {name: len(lines & other) for name, other in added.items()}
            closest = max(shared, key=shared.__getitem__)
            if 2 * shared[closest] > len(lines):
                renamed[closest] = path
    return renamed


def _items(text: str) -> dict[tuple[str, ...], Statement]:
    """The tests and their helpers. Imports are left out, since a move changes them."""
    statements = outline("tests.rs", inline_rust_tests(text)) or []
    return {
        statement.meaning: statement
        for statement in statements
        if statement.name and not re.match(r"use\b", statement.source)
    }
