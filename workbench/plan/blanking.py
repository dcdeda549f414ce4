"""A plan as a reviewer may see it: no claims and no authorship, on the same line numbers."""

import re

from workbench.markdown import Block, cell_spans, scan, table_rows
from workbench.plan.dialects.one_line import statements
from workbench.plan.dialects.table import columns_of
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


def may_hold_claims(path: str) -> bool:
    return path.endswith(".json") or bool(_PROSE_FILE.search(path))


def plan_version(plan: Plan) -> str:
    """Changes with the plan's words, and not with its verdicts or its spacing."""
    return digest("".join(blank_claims(plan.source, plan.path, known_plan=True).split()))


def blank_claims(source: str, path: str, *, known_plan: bool = False) -> str:
    if path.endswith(".json"):
        is_plan = bool(re.search(r'"acceptance_?[cC]riteria"', source))
        return _JSON_CLAIM.sub(r"\1null", source) if is_plan else source
    document = scan(canonical(source))
    tables = {b.line: columns_of(b) for b in document.blocks if b.kind == "table"}
    is_plan = any(tables.values()) or any(block.ticked is not None for block in document.blocks)
    if not (known_plan or is_plan or re.search(r"(?i)\bcheck\W*:|^drafter:|\nExpected", source)):
        return source
    lines = document.lines
    for block in document.blocks:
        span = slice(block.line - 1, block.end)
        if block.kind == "front":
            lines[span] = _without_authors(block.lines)
        elif block.kind == "heading":
            continue
        elif block.kind == "comment" or any(map(_CLAIM_SECTION.search, block.headings)):
            lines[span] = [""] * len(block.lines)
        elif block.kind == "table":
            _blank_cells(block, tables[block.line], lines)
        elif block.kind in ("item", "text", "indented"):
            for first, last, _ in statements(block):
                statement = without_claim_fields("\n".join(lines[first - 1 : last]))
                lines[first - 1 : last] = statement.split("\n")
            lines[span] = _without_claim_lines(lines[span])
    return "\n".join(lines) + "\n"


def _without_authors(lines: list[str]) -> list[str]:
    kept, hiding = [], False
    for line in lines:
        continues = line.startswith((" ", "\t", "- ")) or not line
        hiding = hiding if continues else bool(_AUTHOR_KEY.match(line))
        kept.append("" if hiding else re.sub(r"\bdrafter\s*:[^,}]*", "", line))
    return kept


def _without_claim_lines(lines: list[str]) -> list[str]:
    """A claim runs on over wrapped lines, until the next label."""
    kept, hiding = [], False
    for line in lines:
        if _CLAIM_LINE.match(line):
            hiding = True
        elif re.match(r"[\s*_]*(?:CHECK|EXPECT|Run|Expected|done|[A-Z][\w ]{1,20}(?=:\*\*))", line):
            hiding = False
        kept.append("" if hiding else _TICK.sub(r"\1[ ]", line))
    return kept


def _blank_cells(table: Block, columns: dict[str, int], lines: list[str]) -> None:
    verdicts = [columns[role] for role in ("status", "evidence") if role in columns]
    width = len(cell_spans(table.lines[0]))
    for number, row in table_rows(table) if verdicts else ():
        # A stray pipe pushes a claim into the cells after it.
        for column in range(min(verdicts), len(row)) if len(row) > width else verdicts:
            if column < len(row):
                lines[number - 1] = with_cell(lines[number - 1], column, "")
