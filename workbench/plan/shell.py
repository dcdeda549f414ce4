"""Enough of bash's grammar to see which command's exit status goes where."""

import re

from msgspec import Struct

_OPERATOR = re.compile(r"&&|\|\||\|&?|;|\n|&(?!>)|\(|\)")
_ORDINARY = re.compile(r"(?:[<>]&|&>|>\||\\.|'[^']*'|[^\s;&|()\"`$\\'])+", re.S)
_ASSIGNMENT = re.compile(r"\w+=")
_CLOSERS = {"(": ")", "{": "}", "if": "fi", "for": "done", "while": "done", "until": "done"}


class Unreadable(Exception):
    """The command uses syntax that this parser leaves to bash."""


class Token(Struct):
    text: str
    start: int
    end: int
    operator: bool = False


class Stage(Struct):
    """One command of a pipeline. A compound command has no words."""

    start: int
    end: int
    words: list[str]

    @property
    def program(self) -> str:
        word = next((word for word in self.words if not _ASSIGNMENT.match(word)), "")
        return word.rpartition("/")[2]

    @property
    def only_assigns(self) -> bool:
        return bool(self.words) and not self.program


class Pipeline(Struct):
    stages: list[Stage]
    start: int
    negated: bool
    tested: bool
    """It is the condition of an `if` or a loop."""
    then: str = ";"
    """The operator after it."""

    @property
    def end(self) -> int:
        return self.stages[-1].end


class Sequence(Struct):
    pipelines: list[Pipeline]
    loop: bool = False


def parse_shell(command: str) -> list[Sequence]:
    """Every list of commands, the outermost last; nothing if the syntax is beyond this parser."""
    try:
        parser = _Parser(_tokens(command))
        parser.sequence("")
    except (Unreadable, RecursionError):
        return []
    return parser.sequences


def _tokens(command: str) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    while position < len(command):
        start = position
        if command[start] in " \t" or command.startswith("\\\n", start):
            position += 2 if command[start] == "\\" else 1
        elif command[start] == "#":
            position = _after(command + "\n", "\n", start) - 1
        elif command.startswith(("[[ ", "(("), start):
            position = _after(command, " ]]" if command[start] == "[" else "))", start)
            tokens.append(Token("[[", start, position))
        elif operator := _OPERATOR.match(command, start):
            position = operator.end()
            tokens.append(Token(operator[0], start, position, operator=True))
        else:
            position = _end_of_word(command, start)
            tokens.append(Token(command[start:position], start, position))
            if re.match(r"\d?<<(?!<)", tokens[-1].text):
                raise Unreadable
    return tokens


def _after(command: str, closer: str, start: int) -> int:
    if (found := command.find(closer, start + 1)) < 0:
        raise Unreadable
    return found + len(closer)


def _end_of_word(command: str, start: int) -> int:
    position = start
    while position < len(command):
        character = command[position]
        if ordinary := _ORDINARY.match(command, position):
            position = ordinary.end()
        elif character in '"`(':
            position = _end_of_nest(command, position)
        elif character == "$":
            nests = command.startswith("{", position + 1)
            position = _end_of_nest(command, position + 1) if nests else position + 1
        else:
            break
    if position == start:
        raise Unreadable
    return position


def _end_of_nest(command: str, start: int) -> int:
    opener = command[start]
    closer = {"(": ")", "{": "}"}.get(opener, opener)
    position = start + 1
    while position < len(command) and (character := command[position]) != closer:
        if character == "\\":
            position += 2
        elif character == "'" and opener != '"':
            position = _after(command, "'", position)
        elif character in '"`' or (
            character == "(" and (opener != '"' or command[position - 1] == "$")
        ):
            position = _end_of_nest(command, position)
        else:
            position += 1
    if position >= len(command):
        raise Unreadable
    return position + 1


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens[::-1]
        self.sequences: list[Sequence] = []

    @property
    def next(self) -> str:
        return self.tokens[-1].text if self.tokens else ""

    def sequence(self, opener: str) -> None:
        closer = _CLOSERS.get(opener, "")
        tested = opener in ("if", "while", "until")
        found = Sequence([], loop=closer == "done")
        while self.next != closer:
            if self.next in ("then", "else", "elif", "do"):
                tested = self.tokens.pop().text == "elif"
                self.sequences.append(Sequence(found.pipelines))
                found.pipelines = []
            elif self.next in ("\n", ";"):
                self.tokens.pop()
            else:
                found.pipelines.append(self.pipeline(tested))
        self.sequences.append(found)

    def pipeline(self, tested: bool) -> Pipeline:
        if not self.tokens:
            raise Unreadable
        start, negated = self.tokens[-1].start, self.next == "!"
        if self.next in ("!", "time"):
            self.tokens.pop()
        pipeline = Pipeline([self.stage()], start, negated, tested)
        while self.next in ("|", "|&"):
            self.tokens.pop()
            while self.next == "\n":
                self.tokens.pop()
            pipeline.stages.append(self.stage())
        if self.next in ("&&", "||", "&"):
            pipeline.then = self.tokens.pop().text
        return pipeline

    def stage(self) -> Stage:
        if not self.tokens or self.next in ("case", "function", "select", "coproc"):
            raise Unreadable
        first = self.tokens.pop()
        if first.text in _CLOSERS:
            if first.text == "for":
                self.words()
            self.sequence(first.text)
            closer = self.tokens.pop()
            # A closer may follow a closer, as in `{ (a) }`; anything else is a redirection.
            rest = [] if self.next in _CLOSERS.values() else self.words()
            return Stage(first.start, [closer, *rest][-1].end, [])
        if first.operator or first.text.endswith("()"):
            raise Unreadable
        words = [first, *self.words()]
        return Stage(first.start, words[-1].end, [word.text for word in words])

    def words(self) -> list[Token]:
        found = []
        while self.tokens and not self.tokens[-1].operator:
            found.append(self.tokens.pop())
        return found
