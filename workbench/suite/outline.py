"""A test file as its statements: each test, and each thing that tests may rest on."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from workbench.suite.syntax import (
    LARGEST_PARSED,
    field_text,
    is_idle_comment,
    language_of,
    meaning_of,
    parse,
    rust_items,
    span_of,
)

if TYPE_CHECKING:
    from ast_grep_py import SgNode

Title = tuple[str, ...]

_USED_BY_THE_RUNNER = re.compile(r"pytest|collect_ignore|__|(?i:set_?up|tear_?down)|load_tests")
_JS_SUITE = re.compile(r"[xf]?(?:describe|suite|context)\b")
_JS_TEST = re.compile(r"[xf]?(?:it|test)\b")
_GO_TEST = re.compile(r"Test|Example|Fuzz")


class Statement(Struct, dict=True):
    scope: Title
    """The classes, suites or modules around it."""
    name: str
    """The test's title, or the name that it binds. Without one, it may affect all its scope."""
    nodes: list["SgNode"]
    language: str
    is_test: bool = False
    is_import: bool = False

    @property
    def title(self) -> Title:
        return (*self.scope, self.name)

    @cached_property
    def source(self) -> str:
        return "\n".join(node.text() for node in self.nodes)

    @cached_property
    def meaning(self) -> tuple[str, ...]:
        return tuple(word for node in self.nodes for word in meaning_of(node, self.language))

    @property
    def meaning_without_name(self) -> tuple[str, ...]:
        return tuple(word for word in self.meaning if word.strip('"') != self.name)

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"[\w$]+", self.source))

    def lines_in(self, text: str) -> str:
        """Its whole lines."""
        start, end = span_of(self.nodes[0])[0], span_of(self.nodes[-1])[1]
        return text[text.rfind("\n", 0, start) + 1 : end]


def outline(path: str, text: str) -> list[Statement] | None:
    """None for a file in another language, or one that cannot be parsed."""
    language = language_of(path)
    if language is None or len(text) > LARGEST_PARSED:
        return None
    root = parse(text, language)
    if root.find(kind="ERROR"):
        return None
    return list(_READERS.get(language, _javascript)(root, (), language))


def _statements(block: "SgNode", language: str) -> list["SgNode"]:
    named = [child for child in block.children() if child.is_named()]
    return [child for child in named if not is_idle_comment(child, language)]


def _python(block: "SgNode", scope: Title, language: str) -> Iterator[Statement]:
    for node in _statements(block, language):
        definition = node.field("definition") or node
        name = field_text(definition, "name")
        body = definition.field("body")
        if body and definition.kind() == "class_definition" and "def test" in body.text():
            inner = (*scope, name)
            heading = [child for child in node.children() if child.kind() == "decorator"]
            heading += [child for child in definition.children() if child.kind() != "block"]
            yield Statement(inner, "", heading, language)
            yield from _python(body, inner, language)
        elif body and definition.kind().endswith("_definition"):
            if _USED_BY_THE_RUNNER.match(name) or "autouse" in node.text():
                name = ""
            yield Statement(scope, name, [node], language, name.startswith("test"))
        elif node.kind().startswith("import_") and not node.text().endswith("*"):
            module = node.field("module_name")
            for imported in node.field_children("name"):
                bound = field_text(imported, "alias") or imported.text().partition(".")[0]
                yield Statement(
                    scope, bound, [module or imported, imported], language, is_import=True
                )
        else:
            assigned = re.match(r"(\w+) *[:=]", node.text())
            is_plain = node.kind() == "expression_statement" and assigned
            name = assigned[1] if assigned and is_plain else ""
            yield Statement(
                scope, "" if _USED_BY_THE_RUNNER.match(name) else name, [node], language
            )


def _javascript(block: "SgNode", scope: Title, language: str) -> Iterator[Statement]:
    for node in _statements(block, language):
        call = node.child(0) if node.kind() == "expression_statement" else None
        if call and call.kind() == "call_expression":
            yield from _javascript_call(node, call, scope, language)
            continue
        bindings = list(_javascript_bindings(node))
        for name, nodes in bindings or [("", [node])]:
            is_import = bool(name) and node.kind() == "import_statement"
            yield Statement(scope, name, nodes, language, is_import=is_import)


def _javascript_call(
    node: "SgNode", call: "SgNode", scope: Title, language: str
) -> Iterator[Statement]:
    callee, argument_list = call.field("function"), call.field("arguments")
    arguments = _statements(argument_list, language) if argument_list else []
    if callee is None or not arguments or "string" not in arguments[0].kind():
        yield Statement(scope, "", [node], language)
        return
    title = re.sub(r"\\(.)", r"\1", arguments[0].text()[1:-1])
    body = arguments[-1].field("body")
    if _JS_SUITE.match(callee.text()) and body and body.kind() == "statement_block":
        yield Statement((*scope, title), "", [callee, *arguments[:-1]], language)
        yield from _javascript(body, (*scope, title), language)
    elif _JS_TEST.match(callee.text()) and title:
        yield Statement(scope, title, [node], language, is_test=True)
    else:
        yield Statement(scope, "", [node], language)


def _javascript_bindings(node: "SgNode") -> Iterator[tuple[str, list["SgNode"]]]:
    source = node.field("source")
    if node.kind() == "import_statement" and source:
        for name in node.find_all(kind="identifier"):
            specifier = name.parent()
            is_named = specifier and specifier.kind() == "import_specifier"
            yield name.text(), [specifier if specifier and is_named else name, source]
    elif node.kind() in ("function_declaration", "class_declaration"):
        yield field_text(node, "name"), [node]
    elif node.kind() in ("lexical_declaration", "variable_declaration"):
        for declarator in node.children():
            pattern, value = declarator.field("name"), declarator.field("value")
            if pattern and value and pattern.kind() == "object_pattern":
                for part in filter(lambda child: child.is_named(), pattern.children()):
                    yield (
                        re.split(r"\W+", field_text(part, "value") or part.text())[0],
                        [part, value],
                    )
            elif pattern:
                yield (pattern.text() if pattern.kind() == "identifier" else ""), [declarator]


def _go(block: "SgNode", scope: Title, language: str) -> Iterator[Statement]:
    for node in _statements(block, language):
        name = field_text(node, "name") if node.kind() == "function_declaration" else ""
        yield Statement(scope, name, [node], language, bool(_GO_TEST.match(name)))


def _rust(block: "SgNode", scope: Title, language: str) -> Iterator[Statement]:
    for before, item in rust_items(block):
        name, body = field_text(item, "name"), item.field("body")
        if body and item.kind() == "mod_item":
            yield Statement((*scope, name), "", before, language)
            yield from _rust(body, (*scope, name), language)
        else:
            is_test = any(re.search(r"test\b[](]|```", node.text()) for node in before)
            yield Statement(scope, name, [*before, item], language, is_test)


_READERS: dict[str, Callable[["SgNode", Title, str], Iterator[Statement]]] = {
    "python": _python,
    "go": _go,
    "rust": _rust,
}
