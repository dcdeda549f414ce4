"""Markdown's block structure, by line.

A CommonMark parser needs over a second for a 20,000-line plan, and forgets which cell of a
line holds what. Plans need only this much.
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
    ticked: bool | None = None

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
    def code(self) -> str:
        closed = len(self.lines) > 1 and self.lines[-1].strip().startswith(self.marker)
        body = self.lines[1 : -1 if closed else None] if self.kind == "fence" else self.lines
        return "\n".join(line[: self.level].lstrip() + line[self.level :] for line in body)


class Document(Struct):
    text: str
    lines: list[str]
    blocks: list[Block]

    @property
    def title(self) -> str:
        return next((block.text for block in self.blocks if block.kind == "heading"), "")


def scan(text: str) -> Document:
    lines = text.removesuffix("\n").split("\n")
    blocks: list[Block] = []
    front, body = split_front_matter(text)
    index = 0 if front is None else len(text[:body].removesuffix("\n").split("\n"))
    if index:
        blocks.append(Block("front", 1, lines[:index], ()))
    outline: list[Block] = []
    headings: tuple[str, ...] = ()
    titled = False
    while index < len(lines):
        if not lines[index].strip():
            index += 1
            continue
        block = _next_block(lines, index, headings, blocks[-1] if blocks else None)
        index += len(block.lines)
        if block.kind == "text" and blocks and _continues(blocks[-1], block):
            _extend(blocks[-1], block.lines[0])
            block = blocks[-1]
        else:
            blocks.append(block)
        if block.kind == "heading":
            outline = [above for above in outline if above.level < block.level]
            if titled or block.level > 1:
                outline.append(block)
            titled = True
            headings = tuple(above.text for above in outline)
    return Document(text, lines, blocks)


def _continues(previous: Block, text: Block) -> bool:
    return previous.kind in ("item", "text") and previous.end + 1 == text.line


def _extend(block: Block, line: str) -> None:
    if block.kind == "text" and len(block.lines) == 1 and (rule := _UNDERLINE.match(line)):
        block.kind, block.text = "heading", block.lines[0].strip()
        block.level = 1 if rule[1][0] == "=" else 2
    block.lines.append(line)


def _next_block(lines: list[str], index: int, above: tuple[str, ...], last: Block | None) -> Block:
    line, number = lines[index], index + 1
    if ("```" in line or "~~~" in line) and (fence := _FENCE.match(line)):
        is_template = fence[2] in ("markdown", "md")
        end = is_template and _end_of_template(lines, index, fence[1])
        end = end or _end_of_fence(lines, index, fence[1])
        return Block("fence", number, lines[index:end], above, fence[2], fence.start(1), fence[1])
    if heading := _HEADING.match(line):
        return Block("heading", number, [line], above, heading[2].rstrip("# \t"), len(heading[1]))
    if "|" in line and number < len(lines) and _TABLE_RULE.match(lines[number]):
        return Block("table", number, lines[index : _end_of_table(lines, number + 1)], above)
    if item := _ITEM.match(line):
        ticked = None if item[3] is None else item[3] != " "
        return Block("item", number, [line], above, item[4].rstrip(), len(item[1]), item[2], ticked)
    if line.lstrip().startswith("<!--"):
        end = next((n for n in range(index, len(lines)) if "-->" in lines[n]), len(lines))
        return Block("comment", number, lines[index : end + 1], above)
    after_gap = last is None or last.end < index
    if after_gap and line.startswith("    ") and not (last and last.kind == "item"):
        end = next((n for n in range(index, len(lines)) if not lines[n].strip()), len(lines))
        return Block("indented", number, lines[index:end], above, level=4)
    return Block("text", number, [line], above)


def _end_of_fence(lines: list[str], start: int, marker: str) -> int:
    for index in range(start + 1, len(lines)):
        if marker in lines[index] and not lines[index].strip().strip(marker[0]):
            return index + 1
    return len(lines)


def _end_of_template(lines: list[str], start: int, marker: str) -> int | None:
    """Plans nest fences in a Markdown template without lengthening the outer one."""
    nested = False
    for index in range(start + 1, len(lines)):
        if not (line := lines[index].strip()).startswith(marker):
            continue
        following = lines[index + 1].strip() if index + 1 < len(lines) else ""
        if line.strip(marker[0]):
            if nested:
                return None
            nested = True
        elif nested:
            nested = False
        elif following and not lines[index - 1].strip():
            nested = True
        else:
            return index + 1
    return None


def _end_of_table(lines: list[str], index: int) -> int:
    """Rows after a blank line still belong: dropping them would quietly drop criteria."""
    end = index
    while index < len(lines):
        line = lines[index].strip()
        if line and not (line.startswith("<!--") and line.endswith("-->")):
            starts_table = index + 1 < len(lines) and _TABLE_RULE.match(lines[index + 1])
            if starts_table or "|" not in line or (index > end and line[0] != "|"):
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
    return inner[1:-1] if inner[0] == inner[-1] == " " and inner.strip() else inner


def code_spans(text: str) -> list[str]:
    return [span_text(span) for span in CODE_SPAN.finditer(text)]


def whole_span(text: str) -> str | None:
    """The code, if the text is one code span and nothing else."""
    span = CODE_SPAN.match(text)
    return span_text(span) if span and span.end() == len(text) else None


def as_code(text: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    pad = " " if "`" in text or text != text.strip() else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def plain(text: str) -> str:
    """A label without its emphasis."""
    return re.sub(r"\*\*|__|`", "", text).strip(" *_")
