"""Find here-documents by their look. The parser confirms each one against the grammar."""

import re
from collections.abc import Container
from typing import NamedTuple

_OPENER = r"""<<(?<!<<<)(-?)[ \t]*((?:'[^'\n]*'|"[^"\n]*"|\\.|[^\s;&|()<>'"`\\]){1,200})"""
_NAMES_A_SHELL = r"\b(?:ba|z|da)?sh\b(?<!\.sh)"
# Each search for an end may read the whole text.
_MOST_DOCUMENTS = 200
_MOST_WITHOUT_END = 10


class Document(NamedTuple):
    opener: int
    """Where its `<<` is."""
    start: int
    end: int
    """The span of its body."""
    closed: int
    """The end of the line that closes it."""
    literal: bool


def find_documents(text: str, ignored: Container[int] = ()) -> list[Document]:
    """`ignored` holds the positions of each `<<` that is known to open nothing."""
    documents: list[Document] = []
    if "<<" not in text:
        return documents
    openers = re.compile(_OPENER)
    endless: set[str] = set()
    position = 0
    for _ in range(_MOST_DOCUMENTS):
        opener = openers.search(text, position)
        if opener is None or len(endless) > _MOST_WITHOUT_END:
            break
        previous = documents[-1] if documents else None
        if previous and previous.start <= opener.start() < previous.closed:
            position = previous.closed
            continue
        position = opener.end()
        if opener.start() in ignored or opener[0] in endless:
            continue
        # The bodies of several documents on one line follow each other.
        shares_line = previous and opener.start() < previous.start
        document = _read_document(text, opener, previous.closed if shares_line and previous else 0)
        if document:
            documents.append(document)
        else:
            endless.add(opener[0])
    return documents


def without_documents(text: str) -> str:
    """Empty each here-document, unless a shell may read it."""
    kept = []
    position = 0
    for document in find_documents(text):
        line_start = text.rfind("\n", 0, document.opener) + 1
        if not re.search(_NAMES_A_SHELL, text[line_start : document.start]):
            kept.append(text[position : document.start])
            position = document.end
    return "".join([*kept, text[position:]])


def _read_document(text: str, opener: re.Match[str], not_before: int) -> Document | None:
    newline = text.find("\n", max(opener.end(), not_before))
    while newline > 0 and text[newline - 1] == "\\":
        newline = text.find("\n", newline + 1)
    if newline < 0:
        return None
    name = re.sub(r"""['"\\]""", "", opener[2])
    indent = r"\t*" if opener[1] else ""
    closer = re.compile(rf"\n{indent}{re.escape(name)}(?=\n|\Z)").search(text, newline)
    if closer is None:
        return None
    literal = name != opener[2]
    return Document(opener.start(), newline + 1, closer.start() + 1, closer.end(), literal)
