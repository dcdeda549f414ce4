"""Syntax trees of the languages whose tests are read one by one."""

from collections.abc import Iterator
from posixpath import splitext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ast_grep_py import SgNode

LARGEST_PARSED = 1_000_000
_LANGUAGES = {".py": "python", ".go": "go", ".rs": "rust", ".tsx": "tsx"}
_LANGUAGES |= dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "javascript")
_LANGUAGES |= dict.fromkeys((".ts", ".mts", ".cts"), "typescript")
_LAYOUT = {",", ";", "(", ")", "'", '"', "line_continuation"}
_ONLY_WRAPS = {"parenthesized_expression", "formal_parameters", "required_parameter"}
_QUOTES = {"string_start", "string_end"}
# Elsewhere a comment can be an example's output, a build tag or a doc-test.
_IDLE_COMMENTS = ("python", "javascript", "typescript", "tsx")


def language_of(path: str) -> str | None:
    return _LANGUAGES.get(splitext(path)[1])


def parse(text: str, language: str) -> "SgNode":
    from ast_grep_py import SgRoot

    return SgRoot(text, language).root()


def span_of(node: "SgNode") -> tuple[int, int]:
    place = node.range()
    return place.start.index, place.end.index


def field_text(node: "SgNode", field: str) -> str:
    child = node.field(field)
    return child.text() if child else ""


def is_idle_comment(node: "SgNode", language: str) -> bool:
    """One such as `// @vitest-environment jsdom` is a setting."""
    return node.kind() == "comment" and language in _IDLE_COMMENTS and "@" not in node.text()


def meaning_of(node: "SgNode", language: str) -> Iterator[str]:
    """The same for any two layouts that a formatter could give this code."""
    waiting: list[SgNode | None] = [node]
    while waiting:
        next_ = waiting.pop()
        if next_ is None:
            yield ")"
            continue
        kind = next_.kind()
        if kind in _LAYOUT or is_idle_comment(next_, language):
            continue
        children = next_.children()
        if kind in _QUOTES:
            yield next_.text().strip("'\"")
        elif not children or "comment" in kind or kind.endswith(("_content", "_literal")):
            yield next_.text()
        elif kind == "subscript" and next_.text().endswith(",]"):
            yield next_.text()  # That comma makes a tuple.
        elif kind in _ONLY_WRAPS:
            waiting += reversed(children)
        else:
            yield f"({kind}"
            waiting += [None, *reversed(children)]


def rust_items(block: "SgNode") -> Iterator[tuple[list["SgNode"], "SgNode"]]:
    """Each item, after the attributes and comments that stand before it."""
    before: list[SgNode] = []
    for child in block.children():
        if child.kind() in ("attribute_item", "line_comment", "block_comment"):
            before.append(child)
        elif child.is_named():
            yield before, child
            before = []
