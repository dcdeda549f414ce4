"""Write criteria in the native forms."""

import re

from workbench.markdown import as_code, has_lone_backtick
from workbench.plan.dialects.columns import columns_of
from workbench.plan.dialects.one_line import fields
from workbench.plan.model import Criterion, Plan
from workbench.plan.write_claims import (
    LINE_ENDING,
    padded_cell,
    source_lines,
    with_cell,
    with_source_endings,
)


def native_table(criteria: list[Criterion]) -> str:
    header = ["ID", "Criterion", "Check", "Expect", "Kind", "Slice", "Status", "Evidence"]
    if not any(criterion.slice for criterion in criteria):
        header.remove("Slice")
    lines = [_row(header), "|" + "---|" * len(header)]
    for criterion in criteria:
        cells = {
            "ID": criterion.id,
            "Criterion": _prose(criterion.term.text),
            "Check": _check_cell(criterion),
            "Expect": _expect_cell(criterion),
            "Kind": criterion.kind,
            "Slice": criterion.slice,
        }
        lines.append(_row([cells.get(column, "") for column in header]))
    return "## Acceptance Contract\n\n" + "\n".join(lines) + "\n"


def with_checks(plan: Plan, criteria: list[Criterion]) -> str:
    """The plan's source, with these native criteria given their checks."""
    lines = source_lines(plan)
    for criterion in criteria:
        first = criterion.line - 1
        if criterion.form == "table":
            lines[first] = _row_with_check(lines[first], criterion, plan)
        elif not fields("\n".join(lines[first : criterion.end])):
            lines[criterion.end - 1] += _check_fields(criterion)
    return with_source_endings(plan, lines)


def with_lines(plan: Plan, first: int, count: int, new: list[str]) -> str:
    """The plan's source with `count` lines replaced, in the file's own line endings."""
    pieces = LINE_ENDING.split(plan.source)
    ending = pieces[1] if len(pieces) > 1 else "\n"
    # Lines and their endings alternate. The ending of the last line replaced stays.
    start = 2 * (first - 1)
    stop = start + 2 * count - 1
    pieces[start:stop] = [ending.join(new)]
    return "".join(pieces)


def _row_with_check(row: str, criterion: Criterion, plan: Plan) -> str:
    blocks = plan.document.blocks
    table = next(block for block in blocks if block.line <= criterion.line <= block.end)
    columns = columns_of(table)
    cells = {
        "command": _check_cell(criterion),
        "expect": _expect_cell(criterion),
        "kind": criterion.kind,
    }
    for role, text in cells.items():
        if role in columns:
            row = with_cell(row, columns[role], text)
    return row


def _check_fields(criterion: Criterion) -> str:
    written = f" · check: {_check_cell(criterion)}"
    if criterion.expect:
        written += f" · expect: {_expect_cell(criterion)}"
    return written


def _check_cell(criterion: Criterion) -> str:
    command = criterion.command
    if not command:
        return ""
    if "\n" in command:
        # A cell is one line, and joining lines with ; or && would change what they mean.
        escaped = re.sub(r"[\\']", r"\\\g<0>", command).replace("\n", "\\n")
        command = f"eval $'{escaped}'"
    return as_code(command)


def _expect_cell(criterion: Criterion) -> str:
    return as_code(criterion.expect) if criterion.expect else ""


def _prose(text: str) -> str:
    """A lone backtick would read as a cell that a pipe has split."""
    if has_lone_backtick(text):
        return text.replace("`", "'")
    return text


def _row(cells: list[str]) -> str:
    return "|" + "".join(f"{padded_cell(cell)}|" for cell in cells)
