"""Get a tree that can be trusted from tree-sitter's bash grammar.

The grammar misreads some valid bash, at times without an error. So it is given a sketch of the
script: ASCII text of the same length, in which what it would misread is replaced by something
harmless of the same shape. Positions hold for both, and words are read from the script itself.
"""

import re
from typing import NamedTuple

from workbench.shell.documents import Document, find_documents
from workbench.shell.syntax import Unreadable

# The grammar's time grows with the square of a pipeline's length.
_MOST_PIPES = 1000
_MOST_PARSES = 60
_CHARACTERS_PER_PARSE = 2000

# Each holds in and out of quotes alike, since the sketch is made before quotes are known.
_WORDLIKE = re.compile(
    r"""\\[^'\n]"""  # an escape
    r"""|\$\{[^{}'"`$\\\n]*\}|\$[?#@*!$-]|\$(?![({'])"""  # a plain variable
    r"""|(?<![^\s;&|(`])\[(?=\s)|(?<=\s)\](?![^\s;&|)`])"""  # `[`, an ordinary command
    r"""|(?<=["'}])#|(?<=`)[ \t]+(?=`)"""  # what only looks like a comment or an empty command
    r"""|-(?= +\d+[<>])"""  # `cat - 2>&1`
    r"""|[^\t\n -~]"""
)
# To the grammar, `a/1` is a word like any other, and arithmetic as well.
_ASSIGNS = re.compile(r"(?<=\w)=(?![(=])")
# In a comment, a backslash does not continue the line.
_CONTINUED = r"(?m)^([^#\n]*?)(?:(?<=[ \t])\\\n|\\\n(?=[ \t]))"
_SIMPLER = {"<<<": "<  ", "<<-": "<  ", "<<": "< ", "<>": "> ", ">&-": ">&1", "<&-": "<&0"}
_SIMPLER |= {" == ": " != ", " 0<": " 9<", " 0>": " 9>"}
_NAMED_DESCRIPTOR = r"(?<=\s)\{\w+\}(?=[<>])"
_PREFIX = r"(?:time(?:[ \t]+-p)?|!(?=[ \t]+(?:[{!]|if|for|while|until|case|time)\s))[ \t]+"
_BETWEEN_CLOSERS = (
    r"(\)|\}|\]\]|\bfi|\bdone|\besac|\bfor \w+) (?= *(?:\}|(?:fi|done|then|do|else|elif)\b))"
)
_ONE_LINE = {"command", "declaration_command", "unset_command"}
_ONE_LINE |= {"redirected_statement", "file_redirect"}
_OWN_TEXT = ("raw_string", "ansi_c_string", "comment", "$(", "$((", "`")


class Node(NamedTuple):
    kind: str
    start: int
    end: int
    children: list["Node"]


class Budget:
    """Bounds the work that one script, with its here-documents, may cause."""

    def __init__(self) -> None:
        self.parses = _MOST_PARSES

    def spend(self, sketch: str) -> None:
        if self.parses <= 0:
            raise Unreadable("it is too intricate")
        self.parses -= 1 + (len(sketch) - sketch.count("  ") * 2) // _CHARACTERS_PER_PARSE


class Tree:
    """Raises Unreadable if no repair of the sketch gives a sound tree."""

    def __init__(self, text: str, budget: Budget) -> None:
        self.text = text
        self.documents: dict[int, Document] = {}
        self.prefixes: dict[int, int] = {}
        """The start of each `time` or `!` that the sketch leaves out, by where it ends."""
        self._not_documents: set[int] = set()
        self._draw()
        while True:
            budget.spend(self.sketch)
            self._nodes = _parse(self.sketch)
            if not self._repair():
                break
        for node in self._nodes:
            if self._is_misread(node):
                raise unreadable_at(text, node.start)
        self.root = self._nodes[0]

    def _draw(self) -> None:
        self.sketch = self.text
        self.prefixes = {}
        found = find_documents(self.text, self._not_documents)
        self.documents = {document.opener: document for document in found}
        for document in found:
            self._overwrite(document.start, " " * (document.closed - document.start))
        self.sketch = _WORDLIKE.sub(lambda match: "_" * len(match[0]), self.sketch)
        self.sketch = _ASSIGNS.sub("/", self.sketch)
        if "\\\n" in self.sketch:
            self.sketch = re.sub(_CONTINUED, r"\1  ", self.sketch)
        for operator, simpler in _SIMPLER.items():
            self.sketch = self.sketch.replace(operator, simpler)
        if "}>" in self.sketch or "}<" in self.sketch:
            self.sketch = re.sub(_NAMED_DESCRIPTOR, lambda match: "9" * len(match[0]), self.sketch)

    def _overwrite(self, start: int, text: str) -> None:
        self.sketch = self.sketch[:start] + text + self.sketch[start + len(text) :]

    def _repair(self) -> bool:
        """Whether the sketch has changed, and must be parsed again."""
        before = self.sketch
        for node in self._nodes:
            if node.kind in _ONE_LINE:
                self._end_at_newline(node)
            elif node.kind in ("command_name", "negated_command"):
                self._drop_prefix(node)
        if self.sketch == before and any(map(self._is_misread, self._nodes)):
            # The grammar wants a `;` in `{ (a) }`, and bash does not.
            self.sketch = re.sub(_BETWEEN_CLOSERS, r"\1;", self.sketch)
        if self.sketch == before:
            self._drop_false_document()
        return self.sketch != before

    def _end_at_newline(self, node: Node) -> None:
        """After a pipeline of three, the grammar may read the next line as more arguments."""
        parts = [child for child in node.children if child.kind != "comment"]
        for index, part in enumerate(parts[1:]):
            end = parts[index].end
            gap = self.sketch[end : part.start].replace("\\\n", "")
            if "\n" in gap or self.sketch.startswith("\n", part.start):
                length = max(part.start - end, 1)
                self._overwrite(end, ";".ljust(length))
                return

    def _drop_prefix(self, node: Node) -> None:
        """The grammar knows no `time`, and no `!` before a compound command."""
        if not self.sketch.startswith(("time", "!"), node.start):
            return
        prefix = re.compile(_PREFIX).match(self.sketch, node.start)
        if prefix:
            self.prefixes[prefix.end()] = node.start
            self._overwrite(node.start, " " * len(prefix[0]))

    def _drop_false_document(self) -> None:
        """A `<<` in quotes, in a comment or in arithmetic opens no here-document."""
        if not self.documents:
            return
        redirects = [node for node in self._nodes if node.kind == "file_redirect"]
        operators = {child.start for node in redirects for child in node.children}
        for opener in self.documents:
            if opener not in operators:
                self._not_documents.add(opener)
                self._draw()
                return

    def _is_misread(self, node: Node) -> bool:
        if node.kind in ("ERROR", "``"):
            return True
        if node.kind == "comment":
            return node.start > 0 and self.sketch[node.start - 1] not in " \t\n;&|("
        if node.kind == "ansi_c_string" and self.sketch.endswith("\\'", 0, node.end):
            return True
        if node.kind in ("string", "raw_string", "ansi_c_string"):
            # A here-document's body cannot begin inside a string that began on its first line.
            for document in self.documents.values():
                if document.opener < node.start < document.start < node.end:
                    return True
        if node.children or node.kind in _OWN_TEXT:
            return False
        if node.start == node.end:
            # The grammar made this up, to stand for something that is missing.
            return node.kind != "program"
        written = self.sketch[node.start : node.end]
        return "$(" in written or "`" in written


def unreadable_at(text: str, position: int) -> Unreadable:
    excerpt = text[position : position + 30].strip().partition("\n")[0]
    return Unreadable(f"the parser stops at `{excerpt}`" if excerpt else "it ends too soon")


def _parse(sketch: str) -> list[Node]:
    """Every node, the root first. A tree may be too deep to walk by recursion."""
    from ast_grep_py import SgRoot

    if sketch.count("|") > _MOST_PIPES:
        raise Unreadable("it has too many pipes")
    root = SgRoot(f"{sketch}\n", "bash").root()
    nodes = [Node(root.kind(), 0, len(sketch), [])]
    pending = [(root, nodes[0])]
    while pending:
        found, parent = pending.pop()
        for child in found.children():
            span = child.range()
            end = min(span.end.index, len(sketch))
            node = Node(child.kind(), min(span.start.index, end), end, [])
            parent.children.append(node)
            nodes.append(node)
            pending.append((child, node))
    return nodes
