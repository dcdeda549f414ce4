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
    pieces = LINE_ENDING.split(plan.source)
    lines = pieces[::2]
    for criterion in plan.criteria:
        if criterion.id not in verdicts or not takes_claim(criterion):
            continue
        status, evidence = verdicts[criterion.id]
        first, last = criterion.line - 1, criterion.end
        if criterion.form == "table":
            for column, text in zip(criterion.claim_columns, (status, evidence), strict=True):
                if column is not None:
                    lines[first] = with_cell(lines[first], column, text)
        else:
            statement = without_claim_fields("\n".join(lines[first:last]))
            body = statement.rstrip()
            written = f"{body} · status: {status} · evidence: {evidence}{statement[len(body) :]}"
            lines[first:last] = written.split("\n")
    pieces[::2] = lines
    return "".join(pieces)


def with_cell(row: str, column: int, text: str) -> str:
    while column >= len(spans := cell_spans(row)):
        closed = row.rstrip().endswith("|") and not row.rstrip().endswith("\\|")
        row = row.rstrip() + (" |" if closed else " | |")
    start, end = spans[column]
    content = " " + text.replace("|", "\\|") + " " if text else " "
    if not text and end == len(row):
        content += "|"
    return row[:start] + content + row[end:]


def without_claim_fields(statement: str) -> str:
    """A one-line criterion without its status and evidence, on the same number of lines."""
    marks = fields(statement)
    stops = [*(mark.start() for mark in marks), len(statement.rstrip())]
    for mark, stop in reversed(list(zip(marks, stops[1:], strict=True))):
        if mark[1].lower() in ("status", "evidence"):
            breaks = "\n" * statement.count("\n", mark.start(), stop)
            statement = statement[: mark.start()] + breaks + statement[stop:]
    return statement
