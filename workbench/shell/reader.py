"""Turn the grammar's tree into commands.

The tree is trusted for nesting alone. It hangs a redirection on a whole list, takes the words
after one for its targets, and splits some words in two. So each list is flattened and regrouped.
"""

import re

from workbench.shell.documents import Document
from workbench.shell.grammar import Budget, Node, Tree, unreadable_at
from workbench.shell.syntax import Body, Command, Kind, Pipeline, Redirect, Unreadable, Word
from workbench.shell.tokens import RESERVED, Operator, Redirection, Token, group_tokens
from workbench.shell.words import read_word

_DEEPEST = 40
_FLATTENED = set(
    """list pipeline redirected_statement negated_command command command_name file_redirect
    declaration_command unset_command variable_assignments do_group elif_clause else_clause
    """.split()
)
_COMPOUNDS: dict[str, Kind] = {
    "test_command": "test",
    "compound_statement": "group",
    "subshell": "subshell",
    "if_statement": "if",
    "for_statement": "for",
    "c_style_for_statement": "for",
    "while_statement": "while",
    "case_statement": "case",
    "function_definition": "function",
}
_OPERATORS = {";": ";", "&": "&", "&&": "&&", "||": "||", "|": "|", "|&": "|", "!": "!"}
_REDIRECTS = {"<", ">", ">>", ">|", "&>", "&>>", "<&", ">&"}
_CASE_ENDS = (";;", ";&", ";;&")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_NOT_IN_A_WORD = frozenset(" \t\n;&|<>()")


class Reader:
    """Raises Unreadable for anything that it does not expect."""

    def __init__(self, text: str, budget: Budget, depth: int = 0) -> None:
        self.text = text
        self.budget = budget
        self.depth = depth
        self.tree = Tree(text, budget)

    def read(self) -> list[Pipeline]:
        return self._pipelines(self.tree.root.children)

    def _pipelines(self, nodes: list[Node]) -> list[Pipeline]:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise Unreadable("it is nested too deeply")
        pipelines = group_tokens(self.text, self._tokens(_flatten(nodes)))
        self.depth -= 1
        return pipelines

    def _tokens(self, nodes: list[Node]) -> list[Token]:
        tokens: list[Token] = []
        pending = nodes[::-1]
        end = nodes[0].start if nodes else 0
        while pending:
            node = pending[-1]
            gap = self._gap(end, node.start)
            if gap.strip():
                raise unreadable_at(self.text, end)
            if "\n" in gap:
                tokens.append(Operator(";", end))
            end = node.end
            if node.kind == "comment":
                pending.pop()
            elif node.kind in _OPERATORS:
                tokens += self._negations(node)
                tokens.append(Operator(_OPERATORS[pending.pop().kind], node.start))
            else:
                tokens += self._negations(node)
                token = self._take_part(pending)
                self._check_place(token, tokens[-1] if tokens else None)
                tokens.append(token)
                end = token.end
        return tokens

    def _gap(self, start: int, end: int) -> str:
        return self.tree.sketch[start:end].replace("\\\n", "")

    def _negations(self, node: Node) -> list[Operator]:
        negations = []
        position = node.start
        while position in self.tree.prefixes:
            position = self.tree.prefixes[position]
            if self.text[position] == "!":
                negations.append(Operator("!", position))
        return negations[::-1]

    def _check_place(self, token: Word | Redirection | Command, previous: Token | None) -> None:
        """Where the grammar has lost its way, it reads keywords as programs."""
        opens = previous is None or isinstance(previous, Operator)
        if isinstance(token, Command):
            misplaced = not opens
        elif isinstance(token, Word) and opens:
            misplaced = self.text[token.start : token.end] in RESERVED
        else:
            misplaced = isinstance(token, Word) and isinstance(previous, Command)
        if misplaced:
            raise unreadable_at(self.text, token.start)

    def _take_part(self, pending: list[Node]) -> Word | Redirection | Command:
        if pending[-1].kind in _COMPOUNDS:
            return self._compound(pending.pop())
        if pending[-1].kind in _REDIRECTS or pending[-1].kind == "file_descriptor":
            return self._take_redirection(pending)
        return self._take_word(pending)

    def _take_word(self, pending: list[Node]) -> Word:
        parts = [pending.pop()]
        while pending and _is_wordlike(pending[-1]):
            if self._gap(parts[-1].end, pending[-1].start):
                break
            parts.append(pending.pop())
        for part in parts:
            self._check_word(part)
        return self._word(parts)

    def _check_word(self, node: Node) -> None:
        if node.kind in ("concatenation", "variable_assignment"):
            for child in node.children:
                self._check_word(child)
            gaps = zip(node.children, node.children[1:], strict=False)
            is_split = any(self._gap(first.end, second.start) for first, second in gaps)
        elif node.children or node.kind in ("raw_string", "ansi_c_string"):
            is_split = False
        else:
            is_split = not _NOT_IN_A_WORD.isdisjoint(self._gap(node.start, node.end))
        if is_split:
            raise unreadable_at(self.text, node.start)

    def _take_redirection(self, pending: list[Node]) -> Redirection:
        start = pending[-1].start
        if pending[-1].kind == "file_descriptor":
            pending.pop()
        node = pending.pop()
        if not pending or not _is_wordlike(pending[-1]):
            raise unreadable_at(self.text, start)
        target = self._take_word(pending)
        simplified = [op for op in ("<<<", "<<", "<>") if self.text.startswith(op, node.start)]
        operator = simplified[0] if simplified else node.kind
        if operator != "<<":
            return Redirection(Redirect(operator, target), start, target.end)
        if node.start not in self.tree.documents:
            raise Unreadable("a here-document has no end")
        body = self._document(self.tree.documents[node.start])
        return Redirection(Redirect(operator, body), start, target.end)

    def _word(self, parts: list[Node]) -> Word:
        computed = {}
        substitutions = []
        pending = parts[::-1]
        while pending:
            node = pending.pop()
            if node.kind in (*_SUBSTITUTIONS, "expansion", "arithmetic_expansion"):
                # In a string, the grammar counts the spaces before one as part of it.
                written = self.tree.sketch[node.start : node.end]
                computed[node.end - len(written.lstrip())] = node.end
            if node.kind in _SUBSTITUTIONS:
                substitutions.append(self._substitution(node))
            else:
                pending += node.children[::-1]
        return read_word(self.text, parts[0].start, parts[-1].end, computed, substitutions)

    def _substitution(self, node: Node) -> list[Pipeline]:
        written = self.text[node.start : node.end]
        if written.endswith("`") and re.search(r"\\[\\$`]", written):
            raise Unreadable("it has escapes inside backticks")
        return self._pipelines(node.children[1:-1])

    def _document(self, document: Document) -> Word:
        start, end = document.start, document.end
        if document.literal:
            return read_word(self.text, start, end, quote="literal document")
        computed = {}
        substitutions = []
        position = start
        while opener := re.compile(r"\\.|\$\((?!\()|`", re.S).search(self.text, position, end):
            position = opener.end()
            if not opener[0].startswith("\\"):
                pipelines, position = self._read_until_closed(opener, end)
                computed[opener.start()] = position
                substitutions.append(pipelines)
        return read_word(self.text, start, end, computed, substitutions, "document")

    def _read_until_closed(self, opener: re.Match[str], limit: int) -> tuple[list[Pipeline], int]:
        """A substitution in a here-document ends at the first closer that leaves it whole."""
        closer = "`" if opener[0] == "`" else ")"
        end = self.text.find(closer, opener.end(), limit)
        while end >= 0 and self.budget.parses > 0:
            aligned = " " * opener.end() + self.text[opener.end() : end]
            try:
                return Reader(aligned, self.budget, self.depth).read(), end + 1
            except Unreadable:
                end = self.text.find(closer, end + 1, limit)
        raise unreadable_at(self.text, opener.start())

    def _compound(self, node: Node) -> Command:
        parts = node.children
        kind = "test" if parts[0].kind == "((" else _COMPOUNDS[node.kind]
        command = Command(kind, node.start, node.end)
        if kind == "test":
            if parts[0].kind == "[" or " ]] " in self.tree.sketch[node.start : node.end]:
                raise unreadable_at(self.text, node.start)
            command.words = [self._word([node])]
        elif kind in ("group", "subshell"):
            command.bodies = [Body(self._pipelines(parts[1:-1]))]
        elif kind == "function":
            name, *rest = [part for part in parts if part.kind not in ("function", "(", ")")]
            command.words = [self._word([name])]
            command.bodies = [Body(self._pipelines(rest))]
        elif kind == "case":
            self._fill_case(command, parts)
        elif kind == "for":
            command.words = [self._word([part]) for part in parts[:-1] if part.kind != "comment"]
            command.bodies = [Body(self._pipelines(parts[-1].children[1:-1]))]
        else:
            command.bodies = self._clauses(parts)
        # The grammar takes an empty body, which bash allows only in a `case`.
        if kind != "case" and not all(body.pipelines for body in command.bodies):
            raise unreadable_at(self.text, node.start)
        return command

    def _fill_case(self, command: Command, parts: list[Node]) -> None:
        for part in parts:
            if part.kind != "case_item":
                command.words.append(self._word([part]))
                continue
            pattern_end = [child.kind for child in part.children].index(")")
            command.words.append(self._word(part.children[: pattern_end + 1]))
            rest = part.children[pattern_end + 1 :]
            body = [node for node in rest if node.kind not in _CASE_ENDS]
            command.bodies.append(Body(self._pipelines(body)))

    def _clauses(self, parts: list[Node]) -> list[Body]:
        """The lists between the keywords of an `if` or a `while`."""
        keyword, *rest = _flatten(parts)
        bodies = []
        clause: list[Node] = []
        for node in rest:
            if node.kind in ("then", "elif", "else", "fi", "do", "done"):
                is_condition = keyword.kind in ("if", "elif", "while", "until")
                bodies.append(Body(self._pipelines(clause), is_condition))
                keyword = node
                clause = []
            else:
                clause.append(node)
        return bodies


def _flatten(nodes: list[Node]) -> list[Node]:
    flat = []
    pending = nodes[::-1]
    while pending:
        node = pending.pop()
        if node.kind in _FLATTENED:
            pending += node.children[::-1]
        else:
            flat.append(node)
    return flat


def _is_wordlike(node: Node) -> bool:
    kind = node.kind
    return not (kind in _OPERATORS or kind in _REDIRECTS or kind in _COMPOUNDS or kind == "comment")
