"""Small pieces for making rows of styled text. Foreign text enters only through `ink`."""

from collections.abc import Iterable

from rich.text import Text

from workbench.marks import MARKS
from workbench.text import printable, shorten
from workbench.tui.theme import console_for

LONGEST_LINE = 5_000
Piece = str | tuple[str, str] | Text


def ink(*pieces: Piece) -> Text:
    """Never markup, and never a control character."""
    text = Text()
    for piece in pieces:
        if isinstance(piece, Text):
            text.append_text(piece)
        else:
            words, tone = (piece, "") if isinstance(piece, str) else piece
            text.append(printable(shorten(words, LONGEST_LINE).expandtabs(4)), tone or None)
    return text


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
    rest = Text(" " * first.cell_len) if rest is None else rest
    return [Text.assemble(rest if number else first, row) for number, row in enumerate(rows)]


def labelled(label: Piece, body: Piece, width: int) -> list[Text]:
    first = ink(label)
    return hang(first, wrap(ink(body), width - first.cell_len))


def fit(text: Text, width: int) -> Text:
    fitted = text.split("\n")[0] if "\n" in text.plain else text.copy()
    fitted.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return fitted


def spread(left: Text, right: Text, width: int) -> Text:
    return Text.assemble(fit(left, width - right.cell_len - 1), " ", right)


def side_by_side(columns: list[list[Text]], widths: list[int], gap: Text) -> list[Text]:
    return [
        gap.join(
            fit(rows[number] if number < len(rows) else Text(), width)
            for rows, width in zip(columns, widths, strict=True)
        )
        for number in range(max(map(len, columns)))
    ]
