"""Make a script note the exit status of some of its parts, and otherwise behave as it did."""

import shlex
from typing import NamedTuple

from workbench.shell.programs import InnerScript

# Inside `$( )`, bash 5.2 drops the first `;` after a here-document. This gives it one to drop.
_KEEP_STATUS = "__status=$? && :; :"


class Span(NamedTuple):
    start: int
    end: int
    forked: bool
    """It runs in a subshell of its own, as a pipeline's stage or a substitution does."""
    within: tuple[InnerScript, ...] = ()
    """The scripts that it lies in, the outermost first. Positions are in the innermost."""
    runs_to_end: bool = False
    """Its output is held until it ends, so that a reader that stops early cannot make it fail."""


class _Insertion(NamedTuple):
    position: int
    order: int
    text: str


def watching(text: str, spans: list[Span], notes: str) -> str:
    """Each span appends its index and status to the file `notes`. Outer spans come first.

    Output that is held goes into files beside `notes`.
    """
    insertions = []
    for index, span in enumerate(spans):
        opening, closing = _wrapper(index, span, shlex.quote(notes))
        # At one position, inner spans close first, and outer spans open first.
        insertions.append(_insertion(span, span.start, index + 1, opening))
        insertions.append(_insertion(span, span.end, -index, closing))
    for insertion in sorted(insertions, reverse=True):
        text = text[: insertion.position] + insertion.text + text[insertion.position :]
    return text


def noted_failures(notes: str) -> list[tuple[int, int]]:
    """The index and status of each span that failed, in the order in which they ended."""
    failures = []
    for line in dict.fromkeys(notes.splitlines()):
        index, status = map(int, line.split())
        if status:
            failures.append((index, status))
    return failures


def _wrapper(index: int, span: Span, notes: str) -> tuple[str, str]:
    """Plain sh, which needs nothing defined, since a child shell may be the one to run it.

    `(exit N) && :` restores `$?` without setting off `set -e`. The span itself is never put
    before `||`, which would switch `set -e` off inside it.
    """
    if span.forked:
        # A trap also sees a span that ends by `exit` or by `set -e`.
        on_exit = f"command echo {index} $? >>{notes}"
        redirection = ""
        if span.runs_to_end:
            on_exit += f"; command cat {notes}.{index} 2>/dev/null || :"
            redirection = f">{notes}.{index} "
        opening = f" ( {_KEEP_STATUS}; trap {shlex.quote(on_exit)} EXIT; (exit $__status) && :; ( "
        return opening, f" ) {redirection}) "
    note = f"({_KEEP_STATUS}; command echo {index} $__status >>{notes}; exit $__status)"
    return " { ", f"; {note} && :; }} "


def _insertion(span: Span, position: int, order: int, text: str) -> _Insertion:
    for script in reversed(span.within):
        position, text = script.locate(position, text)
    return _Insertion(position, order, text)
