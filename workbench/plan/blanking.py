"""A plan as a reviewer may see it: no claims and no authorship, on the same line numbers."""

import re

from workbench.markdown import Block, Document, cell_spans, scan, table_rows
from workbench.plan.dialects.columns import columns_of
from workbench.plan.dialects.one_line import statements
from workbench.plan.model import Plan
from workbench.plan.write_claims import with_cell, without_claim_fields
from workbench.text import canonical, digest

_PROSE_FILE = re.compile(r"\.(?:md|mdx|markdown|txt)(?:$|[.~])", re.I)
_TICK = re.compile(r"^(\s*(?:[-*+•]|\d+[.)])\s+)\[[xX✓]\]")
_LABEL = (
    r"drafter|drafted[ _-]by|authors?|written[ _-]by|implement(?:er|ed[ _-]by)|co-authored-by"
    r"|generated[ _-](?:by|with)|status|evidence|verified(?:[ _-]by)?|self[ -]assessment"
)
_CLAIM_LINE = re.compile(rf"[\s>*_'\"+-]*(?:{_LABEL})[*_'\"]*\s*:", re.I)
_AUTHOR_KEY = re.compile(rf"\W?(?:{_LABEL}|model|agent|owner)\W?\s*:", re.I)
_CLAIM_SECTION = re.compile(
    r"self[ -]?(?:assessment|review)|retrospective|^\W*evidence\W*$|verification (?:results|log)"
    r"|review findings",
    re.I,
)
_JSON_CLAIM = re.compile(
    r'("(?:passes|status|evidence|notes|drafter|author)"\s*:\s*)(?:true|false|"(?:[^"\\]|\\.)*")'
)
_JSON_PLAN = re.compile(r'"acceptance_?[cC]riteria"')
_PLAN_WORDS = re.compile(r"\bcheck\W*:|^drafter:|\nExpected", re.I)
_OTHER_LABEL = re.compile(r"[\s*_]*(?:CHECK|EXPECT|Run|Expected|done|[A-Z][\w ]{1,20}(?=:\*\*))")
_INLINE_DRAFTER = re.compile(r"\bdrafter\s*:[^,}]*")


def may_hold_claims(path: str) -> bool:
    return path.endswith(".json") or bool(_PROSE_FILE.search(path))


def plan_version(plan: Plan) -> str:
    """Changes with the plan's words, and not with its verdicts or its spacing."""
    words = blank_claims(plan.source, plan.path, known_plan=True).split()
    return digest("".join(words))


def blank_claims(source: str, path: str, *, known_plan: bool = False) -> str:
    """A file that does not look like a plan comes back as it is."""
    if path.endswith(".json"):
        if _JSON_PLAN.search(source):
            return _JSON_CLAIM.sub(r"\1null", source)
        return source
    document = scan(canonical(source))
    if not (known_plan or _lists_criteria(document) or _PLAN_WORDS.search(source)):
        return source
    lines = document.lines
    for block in document.blocks:
        lines[block.line - 1 : block.end] = _blanked(block)
    return "\n".join(lines) + "\n"


def _lists_criteria(document: Document) -> bool:
    if any(block.ticked is not None for block in document.blocks):
        return True
    return any(columns_of(block) for block in document.blocks if block.kind == "table")


def _blanked(block: Block) -> list[str]:
    if block.kind == "front":
        return _without_authors(block.lines)
    if block.kind == "heading":
        return block.lines
    if block.kind == "comment" or any(map(_CLAIM_SECTION.search, block.headings)):
        return [""] * len(block.lines)
    if block.kind == "table":
        return _without_claim_cells(block)
    if block.kind == "fence":
        return block.lines
    lines: list[str] = []
    for statement in statements(block):
        written = block.lines[statement.line - block.line : statement.end - block.line + 1]
        lines += without_claim_fields("\n".join(written)).split("\n")
    return _without_claim_lines(lines)


def _without_authors(lines: list[str]) -> list[str]:
    kept = []
    hiding = False
    for line in lines:
        starts_key = line and not line.startswith((" ", "\t", "- "))
        if starts_key:
            hiding = bool(_AUTHOR_KEY.match(line))
        kept.append("" if hiding else _INLINE_DRAFTER.sub("", line))
    return kept


def _without_claim_lines(lines: list[str]) -> list[str]:
    """A claim runs on over wrapped lines, until the next label."""
    kept = []
    hiding = False
    for line in lines:
        if _CLAIM_LINE.match(line):
            hiding = True
        elif _OTHER_LABEL.match(line):
            hiding = False
        kept.append("" if hiding else _TICK.sub(r"\1[ ]", line))
    return kept


def _without_claim_cells(table: Block) -> list[str]:
    columns = columns_of(table)
    claim_columns = [columns[role] for role in ("status", "evidence") if role in columns]
    if not claim_columns:
        return table.lines
    lines = list(table.lines)
    width = len(cell_spans(lines[0]))
    for number, row in table_rows(table):
        if len(row) > width:
            # A stray pipe pushes a claim into the cells after it.
            hidden = list(range(min(claim_columns), len(row)))
        else:
            hidden = [column for column in claim_columns if column < len(row)]
        index = number - table.line
        for column in hidden:
            lines[index] = with_cell(lines[index], column, "")
    return lines
