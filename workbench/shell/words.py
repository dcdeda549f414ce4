"""Take the quotes off a word, and remember where each part of its value was written."""

import re
from collections.abc import Mapping

from workbench.shell.documents import without_documents
from workbench.shell.syntax import Piece, Pipeline, Quote, Word

_OPENERS: dict[str, Quote] = {"'": "'", '"': '"', "$'": "$'", '$"': '"'}
_ESCAPABLE = {'"': '$`"\\\n', "document": "$`\\\n"}
_C_ESCAPE = r"\\(?:x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|[0-7]{1,3}|[\s\S])"
_C_LETTERS = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))
_ORDINARY = re.compile(r"""[^'"\\$`<>]+""")


def read_word(
    text: str,
    start: int,
    end: int,
    computed: Mapping[int, int] | None = None,
    substitutions: list[list[Pipeline]] | None = None,
    quote: Quote = "",
) -> Word:
    """`computed` gives the end of each substitution or expansion, by its start."""
    pieces = []
    position = start
    while position < end:
        ahead = text[position : min(position + 2, end)]
        opener = ahead if ahead in _OPENERS else ahead[0]
        if computed and position in computed:
            written = without_documents(text[position : computed[position]])
            piece = Piece(position, computed[position], written, quote, computed=True)
        elif not quote and opener in _OPENERS:
            quote = _OPENERS[opener]
            position += len(opener)
            continue
        elif ahead[0] == quote.removeprefix("$"):
            quote = ""
            position += 1
            continue
        elif ahead[0] == "\\" and len(ahead) == 2:
            piece = _escape(text, position, quote)
        else:
            ordinary = _ORDINARY.match(text, position, end)
            stop = ordinary.end() if ordinary else position + 1
            piece = Piece(position, stop, text[position:stop], quote)
        pieces.append(piece)
        position = piece.end
    value = "".join([piece.value for piece in pieces])
    return Word(start, end, value, pieces, substitutions or [])


def _escape(text: str, start: int, quote: Quote) -> Piece:
    following = text[start + 1]
    escape = re.compile(_C_ESCAPE).match(text, start) if quote == "$'" else None
    if escape:
        return Piece(start, escape.end(), _c_character(escape[0]), quote)
    if not quote or following in _ESCAPABLE.get(quote, ""):
        return Piece(start, start + 2, following.replace("\n", ""), quote)
    return Piece(start, start + 1, "\\", quote)


def _c_character(escape: str) -> str:
    if escape[1] in "xu" and len(escape) > 2:
        return chr(int(escape[2:], 16))
    if escape[1] in "01234567":
        return chr(int(escape[1:], 8))
    return _C_LETTERS.get(escape[1], escape)
