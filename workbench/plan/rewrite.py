"""Write criteria in the native forms."""

import re

from workbench.markdown import CODE_SPAN, as_code
from workbench.plan.dialects.one_line import fields
from workbench.plan.dialects.table import columns_of
from workbench.plan.model import Criterion, Plan
from workbench.plan.write_claims import LINE_ENDING, with_cell


def native_table(criteria: list[Criterion]) -> str:
    sliced = any(criterion.slice for criterion in criteria)
    header = [
        "ID",
        "Criterion",
        "Check",
        "Expect",
        "Kind",
        *["Slice"] * sliced,
        "Status",
        "Evidence",
    ]
    rows = [
        [c.id, _prose(c.term.text), *_check_cells(c), c.kind, *[c.slice] * sliced, "", ""]
        for c in criteria
    ]
    lines = [_row(header), "|" + "---|" * len(header), *map(_row, rows)]
    return "## Acceptance Contract\n\n" + "\n".join(lines) + "\n"


def with_checks(plan: Plan, criteria: list[Criterion]) -> str:
    """The plan's source, with these native criteria given their checks."""
    pieces = LINE_ENDING.split(plan.source)
    lines = pieces[::2]
    for criterion in criteria:
        check, expect = _check_cells(criterion)
        if criterion.form == "table":
            table = next(b for b in plan.document.blocks if b.line <= criterion.line <= b.end)
            columns = columns_of(table)
            for role, text in (("command", check), ("expect", expect), ("kind", criterion.kind)):
                if role in columns:
                    row = lines[criterion.line - 1]
                    lines[criterion.line - 1] = with_cell(row, columns[role], text)
        elif not fields("\n".join(lines[criterion.line - 1 : criterion.end])):
            lines[criterion.end - 1] += f" · check: {check}" + (expect and f" · expect: {expect}")
    pieces[::2] = lines
    return "".join(pieces)


def with_lines(plan: Plan, first: int, count: int, new: list[str]) -> str:
    """The plan's source with `count` lines replaced, in the file's own line endings."""
    pieces = LINE_ENDING.split(plan.source)
    ending = pieces[1] if len(pieces) > 1 else "\n"
    pieces[2 * (first - 1) : 2 * (first + count) - 3] = [ending.join(new)]
    return "".join(pieces)


def _check_cells(criterion: Criterion) -> tuple[str, str]:
    command = criterion.command or ""
    if "\n" in command:
        # A cell is one line, and joining lines with ; or && would change what they mean.
        escaped = re.sub(r"[\\']", r"\\\g<0>", command).replace("\n", "\\n")
        command = f"eval $'{escaped}'"
    return command and as_code(command), criterion.expect and as_code(criterion.expect)


def _prose(text: str) -> str:
    """A lone backtick would read as a cell that a pipe has split."""
    return text.replace("`", "'") if "`" in CODE_SPAN.sub("", text) else text


def _row(cells: list[str]) -> str:
    return "|" + "".join(f" {cell} ".replace("|", "\\|") + "|" if cell else " |" for cell in cells)
