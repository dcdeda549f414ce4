"""Write Status and Evidence into a plan, leaving every other byte as it was."""

import re
from collections.abc import Mapping

from workbench.markdown import cell_spans
from workbench.plan.dialects.one_line import fields
from workbench.plan.model import Criterion, Plan

LINE_ENDING = re.compile(r"(\r\n|\n|\r)")


def takes_claim(criterion: Criterion) -> bool:
    has_columns = criterion.form == "table" and criterion.claim_columns != (None, None)
    return has_columns or criterion.form == "line"


def with_claims(plan: Plan, verdicts: Mapping[str, tuple[str, str]]) -> str:
    """`verdicts` maps a criterion's ID to its status and evidence."""
    lines = source_lines(plan)
    for criterion in plan.criteria:
        if criterion.id not in verdicts or not takes_claim(criterion):
            continue
        status, evidence = verdicts[criterion.id]
        first = criterion.line - 1
        if criterion.form == "table":
            for column, text in zip(criterion.claim_columns, (status, evidence), strict=True):
                if column is not None:
                    lines[first] = with_cell(lines[first], column, text)
        else:
            statement = "\n".join(lines[first : criterion.end])
            claimed = _with_claim_fields(statement, status, evidence)
            lines[first : criterion.end] = claimed.split("\n")
    return with_source_endings(plan, lines)


def source_lines(plan: Plan) -> list[str]:
    return LINE_ENDING.split(plan.source)[::2]


def with_source_endings(plan: Plan, lines: list[str]) -> str:
    """Join edited `source_lines`, each with the ending that it had."""
    pieces = LINE_ENDING.split(plan.source)
    pieces[::2] = lines
    return "".join(pieces)


def with_cell(row: str, column: int, text: str) -> str:
    spans = cell_spans(row)
    while column >= len(spans):
        row = _with_empty_cell(row)
        spans = cell_spans(row)
    start, end = spans[column]
    content = padded_cell(text)
    if not text and end == len(row):
        content += "|"  # Without a closing pipe, an empty last cell is no cell.
    return row[:start] + content + row[end:]


def padded_cell(text: str) -> str:
    if not text:
        return " "
    return " " + text.replace("|", "\\|") + " "


def _with_empty_cell(row: str) -> str:
    row = row.rstrip()
    is_closed = row.endswith("|") and not row.endswith("\\|")
    if not is_closed:
        row += " |"
    return row + " |"


def _with_claim_fields(statement: str, status: str, evidence: str) -> str:
    statement = without_claim_fields(statement)
    body = statement.rstrip()
    trailing_space = statement[len(body) :]
    return f"{body} · status: {status} · evidence: {evidence}{trailing_space}"


def without_claim_fields(statement: str) -> str:
    """A one-line criterion without its status and evidence, on the same number of lines."""
    end = len(statement.rstrip())
    # From the last field back, so that a cut moves none of those still to come.
    for field in reversed(fields(statement)):
        if field[1].lower() in ("status", "evidence"):
            breaks = "\n" * statement.count("\n", field.start(), end)
            statement = statement[: field.start()] + breaks + statement[end:]
        end = field.start()
    return statement
