"""Small pieces for making rows of styled text. Foreign text enters only through `styled`."""

from collections.abc import Iterable
from itertools import zip_longest

from rich.text import Text

from workbench.marks import MARKS
from workbench.text import printable, shorten
from workbench.tui.theme import console_for

LONGEST_LINE = 5_000
Piece = str | tuple[str, str] | Text


def styled(*pieces: Piece) -> Text:
    """Never markup, and never a control character."""
    text = Text()
    for piece in pieces:
        if isinstance(piece, Text):
            text.append_text(piece)
        elif isinstance(piece, str):
            text.append(_safe(piece))
        else:
            words, tone = piece
            text.append(_safe(words), tone or None)
    return text


def _safe(words: str) -> str:
    return printable(shorten(words, LONGEST_LINE).expandtabs(4))


def marked(state: str, label: str = "") -> tuple[str, str]:
    symbol, tone = MARKS[state]
    return f"{symbol} {label}", tone


def wrap(text: Text, width: int) -> list[Text]:
    if text.cell_len <= width and "\n" not in text.plain:
        return [text]
    rows = list(text.wrap(console_for(True), max(width, 2), overflow="fold"))
    for row in rows:
        row.rstrip()
    return rows


def hang(first: Text, rows: Iterable[Text], rest: Text | None = None) -> list[Text]:
    """Put `first` before the first row, and `rest`, or as much space, before the others."""
    if rest is None:
        rest = Text(" " * first.cell_len)
    return [Text.assemble(rest if number else first, row) for number, row in enumerate(rows)]


def labelled(label: Piece, body: Piece, width: int) -> list[Text]:
    first = styled(label)
    return hang(first, wrap(styled(body), width - first.cell_len))


def fit(text: Text, width: int) -> Text:
    """The first line, cut or padded to that width."""
    fitted = text.split("\n")[0] if "\n" in text.plain else text.copy()
    fitted.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return fitted


def spread(left: Text, right: Text, width: int) -> Text:
    return Text.assemble(fit(left, width - right.cell_len - 1), " ", right)


def side_by_side(columns: list[list[Text]], widths: list[int], gap: Text) -> list[Text]:
    rows = []
    for cells in zip_longest(*columns, fillvalue=Text()):
        rows.append(gap.join(fit(cell, width) for cell, width in zip(cells, widths, strict=True)))
    return rows
