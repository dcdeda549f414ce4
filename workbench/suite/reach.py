"""Which other test files an edit can affect. In any doubt, the answer is all of them."""

import re
from collections.abc import Iterable
from posixpath import basename

from workbench.suite.conventions import is_test_module, module_of_snapshot
from workbench.suite.edited_file import EditedFile
from workbench.suite.halves import Halves
from workbench.suite.shared_files import holds_only_settings, is_settings
from workbench.suite.syntax import language_of

_LOADED_BY_THE_RUNNER = re.compile(
    r"(?:^|/)(?:conftest\.py|__init__\.py|sitecustomize\.py|index\.\w+|__mocks__/.*)$|(?i:setup)"
)
_MOST_NAMES = 20
_IMPORT = r"(import|from|require|pytest_plugins)([^A-Za-z].*)?"
_SEARCHED = ("*.py", "*.[jt]s", "*.[cm][jt]s", "*.[jt]sx", "*.json", "*.toml", "*.ini", "*.cfg")


def reach_of(halves: Halves, trees: list[str], files: Iterable[EditedFile]) -> set[str] | None:
    """The test modules in either tree that use what was edited. None if any test might."""
    reached: set[str] = set()
    modules: set[str] = set()
    words: set[str] = set()
    for file in files:
        path = file.path
        if basename(path) == "README.md" or (path.endswith(".py") and not halves.is_test(path)):
            continue  # At most a doc-test, which affects only itself.
        users: set[str] | None = set()
        snapshot_of = module_of_snapshot(path)
        if snapshot_of:
            users = {snapshot_of}
        elif file.may_affect_other_files:
            users = None
        elif is_test_module(path):
            modules.add(_stem(path))
        elif basename(path) == "conftest.py":
            users = _users_of_fixtures(halves, trees, file)
        elif _is_plain_helper(path):
            words.add(_stem(path))
        else:
            users = None
        if users is None:
            return None
        reached |= users
    users = _users(halves, trees, modules, words)
    return None if users is None else reached | users


def _users_of_fixtures(halves: Halves, trees: list[str], conftest: EditedFile) -> set[str] | None:
    """One that no test names may override a plugin's, and so be used by all."""
    if "" in conftest.touched_names or len(conftest.touched_names) > _MOST_NAMES:
        return None
    statements = [*conftest.before.statements, *conftest.after.statements]
    users: set[str] = set()
    for name in {each.name for each in statements if "fixture" in each.words}:
        if name in conftest.touched_names:
            found = _search(halves, trees, _as_word({name})) - {conftest.path}
            if not found:
                return None
            users |= found
    # Its other names reach a test only by an import.
    users |= _search(halves, trees, _IMPORT + "conftest")
    return users if all(map(is_test_module, users)) else None


def _is_plain_helper(path: str) -> bool:
    """Source that has an effect only where it is imported."""
    is_source = language_of(path) not in (None, "go", "rust")
    return is_source and not is_settings(path) and not _LOADED_BY_THE_RUNNER.search(path)


def _users(halves: Halves, trees: list[str], modules: set[str], words: set[str]) -> set[str] | None:
    """The test modules that import those modules or hold those words, through any helpers."""
    seen: set[str] = set()
    while modules or words:
        patterns = [_IMPORT + _as_word(modules)] if modules else []
        patterns += [_as_word(words)] if words else []
        found = _search(halves, trees, "|".join(patterns)) - seen
        seen |= found
        modules = {_stem(path) for path in found if is_test_module(path)}
        helpers = [path for path in found if not is_test_module(path)]
        if not all(map(_is_plain_helper, helpers)):
            return None
        words = set(map(_stem, helpers))
    return set(filter(is_test_module, seen))


def _search(halves: Halves, trees: list[str], pattern: str) -> set[str]:
    """The tests and runner settings that match."""
    found = halves.repo.files_matching("-e", pattern, *trees, "--", *_SEARCHED)
    paths = [name.partition(":")[2] for name in found]
    return {path for path in paths if halves.is_test(path) or holds_only_settings(path)}


def _as_word(names: set[str]) -> str:
    choices = "|".join(re.sub(r"[^\w-]", ".", name) for name in sorted(names))
    return f"[^A-Za-z0-9_]({choices})([^A-Za-z0-9_]|$)"


def _stem(path: str) -> str:
    return basename(path).rpartition(".")[0]
