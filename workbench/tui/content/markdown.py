"""One line of Markdown, styled and wrapped. Every row on screen belongs to one source line."""

import re
from functools import cache
from itertools import zip_longest

from markdown_it import MarkdownIt
from rich.text import Text

from workbench.markdown import Block, cells
from workbench.tui.drawing import LONGEST_LINE, hang, labelled, side_by_side, styled, wrap
from workbench.tui.syntax import Syntax

_INLINE_TONES = {"strong": "strong", "em": "em", "s": "strike", "link": "link"}
_MARKUP = re.compile(r"[*_`~\[\\&]")
_THEMATIC_BREAK = re.compile(r"\s*([-*_=])(?:\s*\1){2,}\s*")
_SAMPLED_ROWS = 100
_COMFORTABLE_COLUMN = 22
_GAP = " │ "
_LONGEST_CARD_ID = 12
_LONGEST_CARD_LABEL = 14


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("strikethrough")


def inline(source: str, tone: str = "") -> Text:
    if not _MARKUP.search(source) or len(source) > LONGEST_LINE:
        return styled((source, tone))
    text = Text()
    starts = []
    for token in _parser().parseInline(source)[0].children or ():
        if token.nesting == 1:
            starts.append(len(text))
        elif token.nesting == -1:
            text.stylize(_INLINE_TONES[token.type.removesuffix("_close")], starts.pop())
        elif token.type == "code_inline":
            text.append_text(styled((token.content, "code")))
        else:
            text.append_text(styled(token.content))
    text.stylize_before(tone)
    return text


class MarkdownLines:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._tables: dict[int, list[int]] = {}

    def draw(self, block: Block, offset: int, width: int) -> list[Text]:
        line = block.lines[offset]
        match block.kind:
            case "heading" if offset == 0:
                mark = styled(("#" * block.level + " ", "line"))
                tone = "heading" if block.level < 3 else "strong"
                return labelled(mark, inline(block.text, tone), width)
            case "front" | "comment":
                return wrap(styled((line, "quiet")), width)
            case "fence" | "indented":
                return self._code(block, offset, width)
            case "table":
                return self._table(block, offset, width)
            case "item":
                return _item(block, offset, width)
        if _THEMATIC_BREAK.fullmatch(line):
            return [styled(("─" * width, "line"))]
        if line.lstrip().startswith(">"):
            border = styled(("▎ ", "line"))
            return hang(border, wrap(inline(line.lstrip("> "), "em"), width - 2), border)
        indent = min(len(line) - len(line.lstrip()), width // 2)
        return labelled(" " * indent, inline(line.strip()), width)

    def _code(self, block: Block, offset: int, width: int) -> list[Text]:
        line = block.lines[offset]
        if block.kind == "fence" and offset == 0:
            return [styled(("╭─ ", "line"), (block.text, "quiet"))]
        if block.kind == "fence" and offset == len(block.lines) - 1 and block.marker in line:
            return [styled(("╰─", "line"))]
        border = styled(("│ ", "line"))
        code = line[: block.level].lstrip() + line[block.level :]
        return hang(
            border, wrap(self._syntax.colour(code, block.text or "text"), width - 2), border
        )

    def _table(self, block: Block, offset: int, width: int) -> list[Text]:
        """Offset 0 is the header, and 1 the line under it."""
        header = cells(block.lines[0])
        row = cells(block.lines[offset])
        natural = self._natural_widths(block)
        widths = _column_widths(natural, width)
        if widths is None or len(row) > len(header):
            return _card(header, row, offset, width)
        if offset == 1:
            return [styled(("─┼─".join("─" * room for room in widths.values()), "line"))]
        # The widths come from a sample of the rows, so a later one may fill a column left out.
        if offset > 1 and any(cell and column not in widths for column, cell in enumerate(row)):
            return _card(header, row, offset, width)
        row += [""] * len(header)
        tone = "strong" if offset == 0 else ""
        columns = [wrap(inline(row[column], tone), room) for column, room in widths.items()]
        return side_by_side(columns, list(widths.values()), styled((_GAP, "line")))

    def _natural_widths(self, block: Block) -> list[int]:
        if block.line not in self._tables:
            self._tables[block.line] = _measure_columns(block)
        return self._tables[block.line]


def _measure_columns(table: Block) -> list[int]:
    """A column with nothing in it has no width, and is left out."""
    header = cells(table.lines[0])
    rows = [cells(line) for line in table.lines[2 : 2 + _SAMPLED_ROWS]] or [header]
    widths = []
    for column, name in enumerate(header):
        longest = max((row[column] for row in rows if column < len(row)), key=len, default="")
        if longest:
            widths.append(max(Text(name).cell_len, inline(longest).cell_len))
        else:
            widths.append(0)
    return widths if any(widths) else [1] * len(header)


def _column_widths(natural: list[int], width: int) -> dict[int, int] | None:
    """By column, with the widest narrowed to fit. None if they would be too narrow to read."""
    shown = {column: wanted for column, wanted in enumerate(natural) if wanted}
    room = width - len(_GAP) * (len(shown) - 1)

    def fits(limit: int) -> bool:
        return sum(min(wanted, limit) for wanted in natural) <= room

    if not fits(_COMFORTABLE_COLUMN):
        return None
    limit = max(filter(fits, range(1, room + 1)))
    return {column: min(wanted, limit) for column, wanted in shown.items()}


def _item(block: Block, offset: int, width: int) -> list[Text]:
    bullet = block.marker if block.marker[0].isdigit() else "•"
    box = {None: "", True: "☑ ", False: "☐ "}[block.ticked]
    mark = " " * min(block.level, width // 2) + (box or f"{bullet} ")
    if offset:
        return labelled(" " * len(mark), inline(block.lines[offset].strip()), width)
    return labelled((mark, "accent"), inline(block.text), width)


def _card(header: list[str], row: list[str], offset: int, width: int) -> list[Text]:
    """A row of a table that is too wide for the pane, with its cells one under another."""
    if offset == 0:
        return wrap(styled((" · ".join(header), "quiet")), width)
    if offset == 1 or not row:
        return [styled(("─" * width, "line"))]
    starts_with_id = len(row) > 1 and len(row[0]) <= _LONGEST_CARD_ID
    if starts_with_id:
        rows = labelled((f"{row[0]}  ", "strong"), inline(row[1]), width)
        first_field = 2
    else:
        rows = wrap(inline(row[0], "strong"), width)
        first_field = 1
    longest_name = max(map(len, header[first_field:]), default=0)
    label_width = min(longest_name, _LONGEST_CARD_LABEL) + 2
    for name, cell in zip_longest(header[first_field:], row[first_field:], fillvalue=""):
        if cell:
            label = f"  {name[:_LONGEST_CARD_LABEL]:{label_width}}"
            rows += labelled((label, "quiet"), inline(cell), width)
    return rows
