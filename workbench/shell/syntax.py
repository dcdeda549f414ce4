"""A parsed script. Every position counts characters of the text that was parsed."""

from typing import Literal, NamedTuple

Quote = Literal["", "'", '"', "$'", "document", "literal document"]
Kind = Literal["simple", "test", "group", "subshell", "if", "for", "while", "case", "function"]


class Piece(NamedTuple):
    """A stretch of a word that is quoted in one way."""

    start: int
    end: int
    value: str
    quote: Quote
    computed: bool = False
    """It is a substitution or the like, and its value is only how it was written."""


class Word(NamedTuple):
    start: int
    end: int
    value: str
    """Without quotes and escapes. Variables and substitutions stay as they were written."""
    pieces: list[Piece]
    substitutions: list[list["Pipeline"]]


class Redirect(NamedTuple):
    operator: str
    """Without its descriptor: `>` for `2>`."""
    target: Word
    """For a here-document, its body."""

    @property
    def writes_file(self) -> bool:
        if self.operator == ">&":
            return self.target.value.strip("0123456789-") != ""
        return self.operator in (">", ">>", ">|", "&>", "&>>", "<>")

    @property
    def gives_text(self) -> bool:
        return self.operator.startswith("<<")


class Body(NamedTuple):
    pipelines: list["Pipeline"]
    is_condition: bool = False


class Command:
    """One stage of a pipeline: a simple command, or a compound one with bodies."""

    def __init__(self, kind: Kind, start: int, end: int) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.assignments: list[Word] = []
        self.words: list[Word] = []
        """For a compound command, its heading: a function's name, or what a loop goes through."""
        self.redirects: list[Redirect] = []
        self.bodies: list[Body] = []

    @property
    def values(self) -> list[str]:
        return [word.value for word in self.words]

    @property
    def program(self) -> str:
        if self.kind == "test":
            return "[["
        if self.kind != "simple" or not self.words:
            return ""
        return self.words[0].value.rpartition("/")[2]

    @property
    def only_assigns(self) -> bool:
        return bool(self.assignments) and not self.words

    @property
    def substitutions(self) -> list[list["Pipeline"]]:
        words = [*self.assignments, *self.words, *(redirect.target for redirect in self.redirects)]
        return [pipelines for word in words for pipelines in word.substitutions]


class Pipeline(NamedTuple):
    start: int
    stages: list[Command]
    negated: bool
    then: str
    """The operator after it: `&&`, `||`, `&`, or else `;`."""

    @property
    def end(self) -> int:
        return self.stages[-1].end


class Script(NamedTuple):
    pipelines: list[Pipeline]


class Unparsed(NamedTuple):
    """The text is not bash, or is bash that the grammar cannot be trusted with."""

    reason: str


class Unreadable(Exception):
    """Ends a parse from within. Callers outside this package are given `Unparsed`."""
