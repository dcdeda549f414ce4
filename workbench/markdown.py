"""Markdown's block structure, by line.

A CommonMark parser needs over a second for a 20,000-line plan, and forgets which cell of a
line holds what. Plans and conventions need only this much.
"""

import re
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from workbench.files import split_front_matter

BlockKind = Literal["front", "heading", "fence", "indented", "table", "item", "text", "comment"]

_FENCE = re.compile(r"\s*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)")
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_UNDERLINE = re.compile(r" {0,3}(={3,}|-{3,})\s*$")
_ITEM = re.compile(r"(\s*)([-*+•]|\d{1,9}[.)])\s+(?:\[([ xX✓])\]\s*)?(.*)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*[-–—])[\s|:\-–—]+$")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)", re.S)


class Block(Struct, gc=False):
    kind: BlockKind
    line: int
    """Numbered from 1."""
    lines: list[str]
    headings: tuple[str, ...]
    """The headings above this block, outermost first. The title is not among them."""
    text: str = ""
    """A heading's or an item's own first line, or a fence's language."""
    level: int = 0
    """A heading's level, or the indent of an item or a fence."""
    marker: str = ""
    """An item's bullet or number, or a fence's backticks or tildes."""
    ticked: bool | None = None
    """None unless this is an item with a box."""

    @property
    def end(self) -> int:
        return self.line + len(self.lines) - 1

    @property
    def own_lines(self) -> list[str]:
        """The lines without their bullet or indent."""
        first = self.text if self.kind == "item" else self.lines[0].strip()
        return [first, *(line.strip() for line in self.lines[1:])]

    @property
    def prose(self) -> str:
        return " ".join(self.own_lines)

    @property
    def starts_item(self) -> bool:
        """True for an item, and for a fence that opens on a bullet's own line."""
        if self.kind == "fence":
            return bool(self.lines[0][: self.level].strip())
        return self.kind == "item"

    @property
    def code(self) -> str:
        body = self.lines
        if self.kind == "fence":
            body = body[1:]
            if body and body[-1].strip().startswith(self.marker):
                body = body[:-1]
        return "\n".join(line[: self.level].lstrip() + line[self.level :] for line in body)


class Document(Struct):
    text: str
    lines: list[str]
    blocks: list[Block]

    @property
    def title(self) -> str:
        return next((block.text for block in self.blocks if block.kind == "heading"), "")


def scan(text: str, *, hide_nothing: bool = False) -> Document:
    """`hide_nothing` reads front matter, comments and indented code like any other lines."""
    lines = text.removesuffix("\n").split("\n")
    blocks: list[Block] = []
    index = 0 if hide_nothing else _end_of_front_matter(text)
    if index:
        blocks.append(Block("front", 1, lines[:index], ()))
    outline = _Outline()
    while index < len(lines):
        if not lines[index].strip():
            index += 1
            continue
        previous = blocks[-1] if blocks else None
        block = _next_block(lines, index, outline.headings, previous, hide_nothing)
        index += len(block.lines)
        if block.kind == "text" and previous and _continues(previous, block):
            _extend(previous, block.lines[0])
            block = previous
        else:
            blocks.append(block)
        if block.kind == "heading":
            outline.enter(block)
    return Document(text, lines, blocks)


class _Outline:
    """The headings above the line being read."""

    def __init__(self) -> None:
        self.headings: tuple[str, ...] = ()
        self._open: list[Block] = []
        self._is_first = True

    def enter(self, heading: Block) -> None:
        self._open = [above for above in self._open if above.level < heading.level]
        is_title = self._is_first and heading.level == 1
        if not is_title:
            self._open.append(heading)
        self._is_first = False
        self.headings = tuple(above.text for above in self._open)


def _end_of_front_matter(text: str) -> int:
    yaml, body_start = split_front_matter(text)
    if yaml is None:
        return 0
    return text[:body_start].removesuffix("\n").count("\n") + 1


def _continues(previous: Block, text: Block) -> bool:
    return previous.kind in ("item", "text") and previous.end + 1 == text.line


def _extend(block: Block, line: str) -> None:
    """Add a wrapped line. An underline turns one line of text into a heading."""
    if block.kind == "text" and len(block.lines) == 1 and _UNDERLINE.match(line):
        block.kind = "heading"
        block.text = block.lines[0].strip()
        block.level = 1 if "=" in line else 2
    block.lines.append(line)


def _next_block(
    lines: list[str], index: int, above: tuple[str, ...], previous: Block | None, hide_nothing: bool
) -> Block:
    # This runs for every line, so a cheap test comes before a pattern where there is one.
    line = lines[index]
    number = index + 1
    if "```" in line or "~~~" in line:
        fence = _FENCE.match(line)
        if fence:
            marker, language = fence.groups()
            end = _end_of_fence(lines, index, marker, language)
            return Block("fence", number, lines[index:end], above, language, fence.start(1), marker)
    heading = _HEADING.match(line) if "#" in line else None
    if heading:
        hashes, text = heading.groups()
        return Block("heading", number, [line], above, text.rstrip("# \t"), len(hashes))
    if "|" in line and number < len(lines) and _TABLE_RULE.match(lines[index + 1]):
        return Block("table", number, lines[index : _end_of_table(lines, index + 2)], above)
    item = _ITEM.match(line)
    if item:
        indent, bullet, box, text = item.groups()
        ticked = None if box is None else box != " "
        return Block("item", number, [line], above, text.rstrip(), len(indent), bullet, ticked)
    if not hide_nothing:
        if line.lstrip().startswith("<!--"):
            return Block("comment", number, lines[index : _end_of_comment(lines, index)], above)
        if line.startswith("    ") and _may_start_code(previous, index):
            end = _end_of_paragraph(lines, index)
            return Block("indented", number, lines[index:end], above, level=4)
    return Block("text", number, [line], above)


def _may_start_code(previous: Block | None, index: int) -> bool:
    """Indented code follows a blank line. Under an item, an indent only continues the item."""
    return previous is None or (previous.end < index and previous.kind != "item")


def _end_of_comment(lines: list[str], start: int) -> int:
    return next((n + 1 for n in range(start, len(lines)) if "-->" in lines[n]), len(lines))


def _end_of_paragraph(lines: list[str], start: int) -> int:
    return next((n for n in range(start, len(lines)) if not lines[n].strip()), len(lines))


def _end_of_fence(lines: list[str], start: int, marker: str, language: str) -> int:
    if language in ("markdown", "md"):
        end = _end_of_template(lines, start, marker)
        if end is not None:
            return end
    for index in range(start + 1, len(lines)):
        if marker in lines[index] and not lines[index].strip().strip(marker[0]):
            return index + 1
    return len(lines)


def _end_of_template(lines: list[str], start: int, marker: str) -> int | None:
    """Plans nest fences in a Markdown template without lengthening the outer one."""
    nested = False
    for index in range(start + 1, len(lines)):
        line = lines[index].strip()
        if not line.startswith(marker):
            continue
        following = lines[index + 1].strip() if index + 1 < len(lines) else ""
        names_language = bool(line.strip(marker[0]))
        if names_language:
            if nested:
                return None
            nested = True
        elif nested:
            nested = False
        elif following and not lines[index - 1].strip():
            nested = True  # A bare fence after a gap, with text right under it, opens.
        else:
            return index + 1
    return None


def _end_of_table(lines: list[str], index: int) -> int:
    """Rows after a blank line still belong: dropping them would quietly drop criteria."""
    end = index
    while index < len(lines):
        line = lines[index].strip()
        is_comment = line.startswith("<!--") and line.endswith("-->")
        if line and not is_comment:
            starts_table = index + 1 < len(lines) and _TABLE_RULE.match(lines[index + 1])
            is_row = line.startswith("|") if index > end else "|" in line
            if starts_table or not is_row:
                break
            end = index + 1
        index += 1
    return end


def table_rows(table: Block) -> list[tuple[int, list[str]]]:
    """The line number and cells of each row below the header."""
    return [
        (number, cells(line))
        for number, line in enumerate(table.lines[2:], table.line + 2)
        if line.strip("| \t") and not line.lstrip().startswith("<!--")
    ]


def cell_spans(row: str) -> list[tuple[int, int]]:
    """Where each cell starts and ends. The outer pipes are optional."""
    borders = [-1, *(match.start() for match in _CELL_BORDER.finditer(row)), len(row)]
    spans = [(left + 1, right) for left, right in pairwise(borders)]
    if not row[: spans[0][1]].strip():
        del spans[0]
    if spans and not row[spans[-1][0] :].strip():
        del spans[-1]
    return spans


def cells(row: str) -> list[str]:
    return [row[start:end].strip().replace("\\|", "|") for start, end in cell_spans(row)]


def span_text(span: re.Match[str]) -> str:
    inner = span[2]
    is_padded = inner[0] == inner[-1] == " " and inner.strip()
    return inner[1:-1] if is_padded else inner


def code_spans(text: str) -> list[str]:
    return [span_text(span) for span in CODE_SPAN.finditer(text)]


def has_lone_backtick(text: str) -> bool:
    return "`" in CODE_SPAN.sub("", text)


def whole_span(text: str) -> str | None:
    """The code, if the text is one code span and nothing else."""
    span = CODE_SPAN.match(text)
    if span and span.end() == len(text):
        return span_text(span)
    return None


def as_code(text: str) -> str:
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    ticks = "`" * (longest_run + 1)
    if longest_run or text != text.strip():
        return f"{ticks} {text} {ticks}"
    return f"{ticks}{text}{ticks}"


def plain(text: str) -> str:
    """A label without its emphasis."""
    return re.sub(r"\*\*|__|`", "", text).strip(" *_")
