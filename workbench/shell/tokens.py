"""Group a flat run of words, operators and compound commands into pipelines, as bash does."""

import re
from typing import NamedTuple

from workbench.shell.syntax import Command, Pipeline, Redirect, Word

RESERVED = frozenset(
    """! [[ ]] { } case coproc do done elif else esac fi for function if select then time until
    while""".split()
)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*(?:\[.*?\])?\+?=", re.A)


class Operator(NamedTuple):
    """One of `;`, `&`, `&&`, `||`, `|` and `!`. A newline is a `;`."""

    text: str
    start: int


class Redirection(NamedTuple):
    redirect: Redirect
    start: int
    end: int


Token = Word | Operator | Redirection | Command


def group_tokens(text: str, tokens: list[Token]) -> list[Pipeline]:
    pipelines = []
    stages: list[Command] = []
    negations: list[Operator] = []
    current: Command | None = None
    for token in tokens:
        if isinstance(token, Command):
            current = token
            stages.append(current)
        elif not isinstance(token, Operator):
            if current is None:
                current = Command("simple", token.start, token.end)
                stages.append(current)
            _extend(current, token, text)
        elif token.text == "!":
            negations.append(token)
        elif token.text == "|":
            current = None
        elif current is not None:
            pipelines.append(_pipeline(stages, negations, token.text))
            stages = []
            negations = []
            current = None
    if stages:
        pipelines.append(_pipeline(stages, negations, ";"))
    return pipelines


def _pipeline(stages: list[Command], negations: list[Operator], then: str) -> Pipeline:
    start = negations[0].start if negations else stages[0].start
    return Pipeline(start, stages, len(negations) % 2 == 1, then)


def _extend(command: Command, token: Word | Redirection, text: str) -> None:
    command.end = token.end
    if isinstance(token, Redirection):
        command.redirects.append(token.redirect)
    elif not command.words and _ASSIGNMENT.match(text, token.start, token.end):
        command.assignments.append(token)
    else:
        command.words.append(token)
