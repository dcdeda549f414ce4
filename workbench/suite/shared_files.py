"""Files that hold both work and tests: settings, recipes, inline test modules and doc-tests."""

import json
import re
from collections.abc import Callable, Iterator
from posixpath import basename
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from workbench.suite.conventions import is_runner_settings
from workbench.suite.syntax import field_text, language_of, parse, rust_items, span_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_SECTION = re.compile(
    r"^\[(?:tool\.pytest|tool:pytest|tool\.coverage|coverage:|dev-dependencies|\[test\])"
    r".*\n?(?:(?!\[\[?[\w\"'][^,\n]*\][ \t\r]*(?:#.*)?$).*\n|.+\Z)*",
    re.M,
)
_RECIPE = re.compile(r"^(?P<targets>\w[\w -]*):(?!=).*\n?(?:\s*?^[\t ]+\S.*\n?)*", re.M)
_TEST_TARGET = re.compile(r"\b(?:tests?|check|spec|verify|smoke|e2e)\b")
_STARTS_A_RUNNER = re.compile(
    r"^(?!.*\b(?:install|add|rm)\b).*"
    r"(?:(?<![\w.-])(?:pytest|unittest|vitest|jest|mocha|rspec)(?![\w.-])"
    r"|\b(?:go|cargo) test\b| --test\b)",
    re.M,
)
_ARGUMENTS = re.compile(
    r"^(?:export +)?(?P<name>(?i:\w*(?:test|args|opts|options|filter|skip)\w*|(?:go)?flags))"
    r" *[:+?]*=(?:.*\\\n)*.*\n?",
    re.M,
)
_TEST_SCRIPT = re.compile(r"(?:pre|post)?(?:test|spec|e2e)|.*:test")
_NO_VITE_SETTINGS = "export default {};\n"
_RUNNER_KEYS = ("jest", "vitest", "mocha", "ava", "tap", "nyc", "c8")
_TEST_ATTRIBUTE = re.compile(r"#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:rs)?test\b)")
_PYTHON_EXAMPLE = re.compile(r"^[ \t]*>>>.*(?:\n[ \t]*(?!\"\"\"|''')\S.*)*", re.M)
_RUST_EXAMPLE = re.compile(r"```.*?```", re.S)


class _Part(Struct):
    """The tests that belong to one owner: a file, a module or a function."""

    spans: list[tuple[int, int]]
    end: int
    """Where they would go if there were none."""
    gist: list[str]
    """Two versions with the same gist are the same tests."""
    ending: str = ""
    """What must follow them, wherever they are put."""


_Parts = dict[tuple[str, ...], _Part]


def may_hold_tests(path: str) -> bool:
    return basename(path) == "package.json" or _finder(path) is not None


def holds_only_settings(path: str) -> bool:
    """Its test part means something even where the work has no such file."""
    return basename(path) == "package.json" or _finder(path) in (
        _sections,
        _recipes,
        _vite_settings,
    )


def is_settings(path: str) -> bool:
    """Whether the file's tests, be they all of it or a part, are a runner's settings."""
    return is_runner_settings(path) or holds_only_settings(path)


def with_tests_of(path: str, work: str, tests: str) -> str:
    """The `work` version of a file, with the test parts of the other. Unchanged if they agree."""
    find = _finder(path)
    if find is None:
        return _package_with_tests_of(work, tests)
    theirs = find(tests)
    if find is _vite_settings and not work and any(part.spans for part in theirs.values()):
        work = _NO_VITE_SETTINGS
    edits = []
    for owner, part in find(work).items():
        if owner in theirs and theirs[owner].gist != part.gist:
            text = "\n".join(tests[start:end] for start, end in theirs[owner].spans)
            if text and not text.endswith(part.ending):
                text += part.ending
            if part.spans:
                first, *others = part.spans
                edits += [(*first, text), *((*span, "") for span in others)]
            else:
                edits.append((part.end, part.end, f"\n{text}\n"))
    for start, end, text in sorted(edits, reverse=True):
        work = work[:start] + text + work[end:]
    return work


def _finder(path: str) -> Callable[[str], _Parts] | None:
    name = basename(path)
    if name in ("pyproject.toml", "setup.cfg", "Cargo.toml"):
        return _sections
    if name.lower() in ("makefile", "gnumakefile", "justfile"):
        return _recipes
    if name.startswith("vite.config.") and language_of(name):
        return _vite_settings
    return {"python": _doctests, "rust": _rust_tests}.get(language_of(name) or "")


def _part(text: str, spans: list[tuple[int, int]], end: int) -> _Part:
    return _Part(spans, end, [text[start:stop].strip() for start, stop in spans])


def _sections(text: str) -> _Parts:
    return {(): _part(text, [match.span() for match in _SECTION.finditer(text)], len(text))}


def _recipes(text: str) -> _Parts:
    """The test recipes, and the variables that hold their arguments."""
    recipes = [
        recipe
        for recipe in _RECIPE.finditer(text)
        if _TEST_TARGET.search(recipe["targets"]) or _STARTS_A_RUNNER.search(recipe[0])
    ]
    used = set(re.findall(r"\w+", "".join(recipe[0] for recipe in recipes)))
    spans = [each.span() for each in _ARGUMENTS.finditer(text) if each["name"] in used]
    return {
        ("recipes",): _part(text, [recipe.span() for recipe in recipes], len(text)),
        ("arguments",): _part(text, spans, 0),
    }


def _vite_settings(text: str) -> _Parts:
    """The `test` key of the first object that is exported or given to `defineConfig`."""
    root = parse(text or _NO_VITE_SETTINGS, "typescript")
    holder = root.find(pattern="defineConfig($$$)") or root.find(kind="export_statement")
    settings = holder.find(kind="object") if holder else None
    if settings is None:
        return {}
    pairs = [pair for pair in settings.children() if field_text(pair, "key") == "test"]
    spans = [_with_comma(text, *span_of(pair)) for pair in pairs]
    return {(): _Part(spans, span_of(settings)[0] + 1, [pair.text() for pair in pairs], ",")}


def _with_comma(text: str, start: int, end: int) -> tuple[int, int]:
    return start, end + text.startswith(",", end)


def _doctests(text: str) -> _Parts:
    if ">>>" not in text and '"""' not in text:
        return {}
    return dict(_docstrings(parse(text, "python"), ()))


def _docstrings(block: "SgNode", owner: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], _Part]]:
    statements = [child for child in block.children() if child.kind() != "comment"]
    if statements and [child.kind() for child in statements[0].children()] == ["string"]:
        span = span_of(statements[0])
        yield owner, _Part([span], span[1], _PYTHON_EXAMPLE.findall(statements[0].text()))
    for statement in statements:
        definition = statement.field("definition") or statement
        body = definition.field("body")
        if body and definition.kind().endswith("_definition"):
            yield from _docstrings(body, (*owner, field_text(definition, "name")))


def _rust_tests(text: str) -> _Parts:
    return dict(_rust_parts(text, parse(text, "rust"), (), len(text)))


def inline_rust_tests(text: str) -> str:
    """A file's test modules and functions, without its doc-tests."""
    parts = _rust_tests(text).values()
    sources = [text[start:end] for part in parts for start, end in part.spans]
    return "\n".join(source for source in sources if "#[" in source and not source.startswith("//"))


def _rust_parts(
    text: str, block: "SgNode", owner: tuple[str, ...], end: int
) -> Iterator[tuple[tuple[str, ...], _Part]]:
    spans = []
    for before, item in rust_items(block):
        start, stop = span_of([*before, item][0])[0], span_of(item)[1]
        if any(_TEST_ATTRIBUTE.match(node.text()) for node in before):
            spans.append((start, stop))
            continue
        name = field_text(item, "name") or field_text(item, "trait") + field_text(item, "type")
        docs = [node for node in before if node.text().startswith(("///", "//!"))]
        examples = _RUST_EXAMPLE.findall("".join(node.text() for node in docs))
        yield (*owner, name, item.kind()), _Part(list(map(span_of, docs)), start, examples)
        body = item.field("body")
        if body and item.kind() in ("mod_item", "impl_item"):
            yield from _rust_parts(text, body, (*owner, name), stop - 1)
    yield owner, _part(text, spans, end)


def _package_with_tests_of(work: str, tests: str) -> str:
    try:
        ours, theirs = (json.loads(text.removeprefix("\ufeff") or "{}") for text in (work, tests))
        package = _mixed(ours, theirs, set(_RUNNER_KEYS))
        if "scripts" in ours or "scripts" in theirs:
            scripts = ours.get("scripts", {}), theirs.get("scripts", {})
            package["scripts"] = _mixed(
                *scripts, _test_scripts(scripts[0]) | _test_scripts(scripts[1])
            )
    except (ValueError, AttributeError):
        return work
    unchanged = package | {"scripts": package.get("scripts") or {}} == {"scripts": {}} | ours
    return work if unchanged else json.dumps(package, indent=2) + "\n"


def _test_scripts(scripts: dict[str, Any]) -> set[str]:
    return {
        name
        for name, command in scripts.items()
        if _TEST_SCRIPT.match(name) or _STARTS_A_RUNNER.search(str(command))
    }


def _mixed(work: dict[str, Any], tests: dict[str, Any], of_tests: set[str]) -> dict[str, Any]:
    """In the work's order, so that the two versions compare line by line."""
    kept = {key: value for key, value in work.items() if key in tests or key not in of_tests}
    return kept | {key: value for key, value in tests.items() if key in of_tests}
