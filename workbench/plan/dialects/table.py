"""Tables: the native one, and those with other column names, order or language."""

import re

from msgspec import Struct

from workbench.markdown import (
    Block,
    Document,
    cells,
    code_spans,
    has_lone_backtick,
    plain,
    table_rows,
    whole_span,
)
from workbench.plan.claims import read_claim
from workbench.plan.commands import could_be_command, expectation, is_bare_command, is_command
from workbench.plan.dialects.columns import (
    ROLES,
    Columns,
    columns_of,
    is_empty,
    is_id,
    is_native,
    json_command,
)
from workbench.plan.dialects.common import set_kind, slice_of, under
from workbench.plan.model import Criterion, Problem, Reading

_MANUAL = re.compile(r"manual", re.I)


class _Table(Struct):
    block: Block
    columns: Columns
    native: bool
    width: int


def read(document: Document) -> Reading:
    reading = Reading()
    for table in _criteria_tables(document):
        if table.width != len(cells(table.block.lines[1])):
            message = "This header has more or fewer cells than the line under it. Even them up."
            reading.problems.append(Problem(table.block.line, "uneven-header", message))
        for line, row in table_rows(table.block):
            _read_row(table, line, row, reading)
    return reading


def _criteria_tables(document: Document) -> list[_Table]:
    """Where there is a native table, the others do not count."""
    tables = []
    for block in document.blocks:
        if block.kind != "table":
            continue
        columns = columns_of(block)
        if columns:
            tables.append(_Table(block, columns, is_native(block), len(cells(block.lines[0]))))
    return [table for table in tables if table.native] or tables


def _read_row(table: _Table, line: int, row: list[str], into: Reading) -> None:
    if any(map(has_lone_backtick, row)) or any(row[table.width :]):
        message = "A | or a lone backtick splits a cell of this row. Write a pipe as \\|."
        into.problems.append(Problem(line, "split-cell", message))
    if not table.native and _labels_a_group(row):
        return
    by_role = dict.fromkeys(ROLES, "")
    for role, index in table.columns.items():
        if index < len(row):
            by_role[role] = row[index]
    criterion = _criterion(table, line, by_role)
    if table.native or plain(by_role["kind"]).lower() == "guard":
        into.problems += set_kind(criterion, by_role["kind"])
    into.criteria.append(criterion)


def _labels_a_group(row: list[str]) -> bool:
    return len(row) > 1 and not any(row[1:]) and not is_id(row[0])


def _criterion(table: _Table, line: int, by_role: dict[str, str]) -> Criterion:
    text = by_role["text"]
    if not text and not table.native:
        text = by_role["command"]
    command = None
    if table.native or not under(table.block, _MANUAL):
        command = _command_in(by_role["command"], table.native)
    if command:
        expect, note = _expect_and_note(by_role["expect"], table.native)
    else:
        expect = ""
        note = _manual_note(by_role)
    # With no cell for evidence, a status can be no more than a tick.
    takes_evidence = table.native and "evidence" in table.columns
    return Criterion(
        id=plain(by_role["id"]),
        text=text,
        command=command,
        expect=expect,
        note=note,
        line=line,
        slice=plain(by_role["slice"]) or slice_of(table.block),
        claim=read_claim(by_role["status"], by_role["evidence"], native=takes_evidence),
        form="table" if table.native else "foreign",
        claim_columns=(table.columns.get("status"), table.columns.get("evidence")),
    )


def _command_in(cell: str, native: bool) -> str | None:
    if cell.lstrip("`").startswith('["'):
        command = json_command(cell)
        if command:
            return command
    code = whole_span(cell)
    if code is not None:
        if code.strip() and (native or could_be_command(code)):
            return code
        return None
    if "`" in cell:
        return _commands_among_words(cell)
    return cell if is_bare_command(cell) else None


def _commands_among_words(cell: str) -> str | None:
    if re.match(r"\W*manual", cell, re.I):
        return None
    spans = code_spans(cell)
    commands = [span for span in spans if is_command(span)]
    if commands:
        return " && ".join(commands)
    if spans and cell.startswith("`") and could_be_command(spans[0]):
        return spans[0]
    return None


def _manual_note(by_role: dict[str, str]) -> str:
    """How to check it and what to see. Without a text, the how is already the text."""
    parts = [by_role["expect"]]
    if by_role["text"]:
        parts.insert(0, by_role["command"])
    return "; ".join(part for part in parts if not is_empty(part))


def _expect_and_note(cell: str, native: bool) -> tuple[str, str]:
    code = whole_span(cell)
    if code is not None:
        return code, ""
    if not cell.strip("-—– "):
        return "", ""
    if native or re.fullmatch("/.+/", cell):
        return cell, ""
    return expectation(cell)
