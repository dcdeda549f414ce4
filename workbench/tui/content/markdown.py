"""One line of Markdown, styled and wrapped. Every row on screen belongs to one source line."""

import re
from functools import cache

from markdown_it import MarkdownIt
from rich.text import Text

from workbench.markdown import Block, cells
from workbench.tui.drawing import LONGEST_LINE, hang, ink, labelled, side_by_side, wrap
from workbench.tui.syntax import Syntax

_INLINE_TONES = {"strong": "strong", "em": "em", "s": "strike", "link": "link"}
_MARKUP = re.compile(r"[*_`~\[\\&]")
_RULE = re.compile(r"\s*([-*_=])(?:\s*\1){2,}\s*")
_SAMPLED_ROWS = 100
_COMFORTABLE_COLUMN = 22
_GAP = " │ "


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("strikethrough")


def inline(source: str, tone: str = "") -> Text:
    if not _MARKUP.search(source) or len(source) > LONGEST_LINE:
        return ink((source, tone))
    text, starts = Text(), []
    for token in _parser().parseInline(source)[0].children or ():
        if token.nesting == 1:
            starts.append(len(text))
        elif token.nesting == -1:
            text.stylize(_INLINE_TONES[token.type.removesuffix("_close")], starts.pop())
        else:
            text.append_text(ink((token.content, "code" if token.type == "code_inline" else "")))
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
                mark = ink(("#" * block.level + " ", "line"))
                return labelled(
                    mark, inline(block.text, "heading" if block.level < 3 else "strong"), width
                )
            case "front" | "comment":
                return wrap(ink((line, "quiet")), width)
            case "fence" | "indented":
                return self._code(block, offset, width)
            case "table":
                return self._table(block, offset, width)
            case "item":
                return _item(block, offset, width)
        if _RULE.fullmatch(line):
            return [ink(("─" * width, "line"))]
        if line.lstrip().startswith(">"):
            rule = ink(("▎ ", "line"))
            return hang(rule, wrap(inline(line.lstrip("> "), "em"), width - 2), rule)
        indent = min(len(line) - len(line.lstrip()), width // 2)
        return labelled(" " * indent, inline(line.strip()), width)

    def _code(self, block: Block, offset: int, width: int) -> list[Text]:
        line = block.lines[offset]
        if block.kind == "fence" and offset == 0:
            return [ink(("╭─ ", "line"), (block.text, "quiet"))]
        if block.kind == "fence" and offset == len(block.lines) - 1 and block.marker in line:
            return [ink(("╰─", "line"))]
        rule = ink(("│ ", "line"))
        code = line[: block.level].lstrip() + line[block.level :]
        return hang(rule, wrap(self._syntax.colour(code, block.text or "text"), width - 2), rule)

    def _table(self, block: Block, offset: int, width: int) -> list[Text]:
        header, row = cells(block.lines[0]), cells(block.lines[offset])
        natural = self._natural_widths(block)
        room = width - len(_GAP) * (sum(map(bool, natural)) - 1)
        fits = len(row) <= len(header) and all(
            natural[n] for n, cell in enumerate(row) if cell and offset > 1
        )
        if not fits or sum(min(each, _COMFORTABLE_COLUMN) for each in natural) > room:
            return _card(header, row, offset, width)
        limit = max(
            each for each in range(1, room + 1) if sum(min(n, each) for n in natural) <= room
        )
        shown = {column: min(each, limit) for column, each in enumerate(natural) if each}
        if offset == 1:
            return [ink(("─┼─".join("─" * each for each in shown.values()), "line"))]
        row += [""] * len(header)
        columns = [
            wrap(inline(row[n], "" if offset else "strong"), each) for n, each in shown.items()
        ]
        return side_by_side(columns, list(shown.values()), ink((_GAP, "line")))

    def _natural_widths(self, block: Block) -> list[int]:
        """A column with nothing in it has no width, and is left out."""
        if block.line not in self._tables:
            header = cells(block.lines[0])
            rows = [cells(line) for line in block.lines[2 : 2 + _SAMPLED_ROWS]] or [header]
            widths = []
            for column, name in enumerate(header):
                longest = max(
                    (row[column] for row in rows if column < len(row)), key=len, default=""
                )
                widths.append(max(Text(name).cell_len, inline(longest).cell_len) if longest else 0)
            self._tables[block.line] = widths if any(widths) else [1] * len(header)
        return self._tables[block.line]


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
        return wrap(ink((" · ".join(header), "quiet")), width)
    if offset == 1 or not row:
        return [ink(("─" * width, "line"))]
    short = len(row) > 1 and len(row[0]) <= 12
    rows = (
        labelled((f"{row[0]}  ", "strong"), inline(row[1]), width)
        if short
        else wrap(inline(row[0], "strong"), width)
    )
    label_width = min(max(map(len, header[1 + short :]), default=0), 14) + 2
    for column, cell in list(enumerate(row))[1 + short :]:
        name = header[column] if column < len(header) else ""
        if cell:
            rows += labelled((f"  {name[:14]:{label_width}}", "quiet"), inline(cell), width)
    return rows
