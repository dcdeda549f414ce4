"""Tables: the native one, and those with other column names, order or language."""

import re
import shlex

import msgspec

from workbench.markdown import (
    CODE_SPAN,
    Block,
    Document,
    cells,
    code_spans,
    plain,
    table_rows,
    whole_span,
)
from workbench.plan.claims import read_claim
from workbench.plan.commands import could_be_command, expectation, is_bare_command, is_command
from workbench.plan.dialects.common import ABOUT_ACCEPTANCE, ID, set_kind, slice_of, under
from workbench.plan.model import Criterion, Problem, Reading

# For each role, the headers that mean it, best first.
_ROLES = {
    role: [re.compile(name) for name in names]
    for role, names in {
        "id": [r"id$", r"(?:\w+ )?id$|#$|no\.?$|nr\.?$|ac$|ref$"],
        "status": [
            r"status$",
            r"state$|verdict$|result$|done\??$|pass(?:ed|/fail)?\??$|estado|statut",
        ],
        "expect": [
            r"expect$",
            r"expect|pass (?:condition|when|if)|erwart|attendu|esperado|期待|预期",
        ],
        "command": [
            r"check$",
            r".*(?:command|cmd|befehl|comando|コマンド|命令)",
            r"check|verif|validat|how\b|proof|run$|test$|prüf|vérif",
        ],
        "evidence": [r"evidence|actual|observed|nachweis|preuve|evidencia|証拠|证据"],
        "text": [
            r"criteri(?:on|a)$",
            r".*(?:criteri|critère|kriteri|behaviou?r|condition|done when|基準|标准)",
            r"description|scenario|outcome|what|goal|acceptance|gate|item|claim|requirement",
        ],
        "kind": [r"kind$"],
        "slice": [r"slice$", r"batch$|phase$|wave$|milestone$"],
    }.items()
}
_STATES_CRITERIA = re.compile(r"criteri|critère|kriteri|acceptance|done when|基準|标准")
_MANUAL = re.compile(r"manual", re.I)
_ID = re.compile(ID)
_EMPTY = re.compile(r"[-—–\s]*|n/a|none|manual|\(manual\)", re.I)

Rows = list[tuple[int, list[str]]]


def read(document: Document) -> Reading:
    reading = Reading()
    tables = [(block, columns_of(block)) for block in document.blocks if block.kind == "table"]
    natives = [table for table in tables if table[1] and _is_native(table[0])]
    for block, columns in natives or tables:
        if columns and len(cells(block.lines[0])) != len(cells(block.lines[1])):
            message = "This header has more or fewer cells than the line under it. Even them up."
            reading.problems.append(Problem(block.line, "uneven-header", message))
        for line, row in table_rows(block) if columns else ():
            _read_row(block, columns, line, row, bool(natives), reading)
    return reading


def _header(block: Block) -> list[str]:
    return [plain(cell).lower().rstrip(":") for cell in cells(block.lines[0])]


def _is_native(block: Block) -> bool:
    header = set(_header(block))
    return "check" in header and bool(header & {"criterion", "criteria"})


def columns_of(block: Block) -> dict[str, int]:
    """Which column plays which role. Empty if the table does not list criteria."""
    header = _header(block)
    columns: dict[str, int] = {}
    for role, names in _ROLES.items():
        free = [(i, cell) for i, cell in enumerate(header) if i not in columns.values()]
        matches = (i for name in names for i, cell in free if name.match(cell))
        if (index := next(matches, None)) is not None:
            columns[role] = index
    if _is_native(block):
        return columns
    rows = table_rows(block)
    _guess_from_cells(columns, len(header), rows)
    in_section = bool(block.headings and ABOUT_ACCEPTANCE.search(block.headings[-1]))
    states_criteria = any(_STATES_CRITERIA.search(cell) for cell in header)
    if "command" in columns:
        numbered = "id" in columns and ("expect" in columns or _has_ids(rows, columns["id"]))
        return columns if in_section or states_criteria or numbered else {}
    return columns if "text" in columns and in_section else {}


def _column(rows: Rows, index: int) -> list[str]:
    return [row[index] for _, row in rows if index < len(row) and not _EMPTY.fullmatch(row[index])]


def _has_ids(rows: Rows, index: int) -> bool:
    return bool(found := _column(rows, index)) and all(_ID.fullmatch(plain(c)) for c in found)


def _guess_from_cells(columns: dict[str, int], width: int, rows: Rows) -> None:
    def free() -> list[int]:
        return [index for index in range(width) if index not in columns.values()]

    def holds_commands(index: int) -> bool:
        found = _column(rows, index)
        commands = [cell for cell in found if is_command(whole_span(cell) or _json_command(cell))]
        return 2 * len(commands) > len(found)

    if "command" not in columns and (found := list(filter(holds_commands, free()))):
        columns["command"] = found[0]
    if "id" not in columns and 0 in free() and _has_ids(rows, 0):
        columns["id"] = 0
    if "text" not in columns and free():
        columns["text"] = max(free(), key=lambda index: sum(map(len, _column(rows, index))))


def _json_command(cell: str) -> str:
    try:
        return shlex.join(msgspec.json.decode(whole_span(cell) or cell, type=list[str]))
    except msgspec.DecodeError:
        return ""


def command_in(cell: str, native: bool) -> str | None:
    if cell.lstrip("`").startswith('["') and (listed := _json_command(cell)):
        return listed
    if (whole := whole_span(cell)) is not None:
        return whole if whole.strip() and (native or could_be_command(whole)) else None
    if "`" not in cell:
        return cell if is_bare_command(cell) else None
    if re.match(r"\W*manual", cell, re.I):
        return None
    spans = code_spans(cell)
    commands = list(filter(is_command, spans))
    if not commands and cell.startswith("`"):
        commands = list(filter(could_be_command, spans[:1]))
    return " && ".join(commands) or None


def _read_row(
    block: Block, columns: dict[str, int], line: int, row: list[str], native: bool, into: Reading
) -> None:
    cell = dict.fromkeys(_ROLES, "") | {
        role: row[index] for role, index in columns.items() if index < len(row)
    }
    width = len(cells(block.lines[0]))
    verdicts = (columns.get("status"), columns.get("evidence"))
    cut = any("`" in CODE_SPAN.sub("", text) for text in row)
    if cut or any(row[width:]):
        message = "A | or a lone backtick splits a cell of this row. Write a pipe as \\|."
        into.problems.append(Problem(line, "split-cell", message))
    if len(row) > 1 and not any(row[1:]) and not _ID.fullmatch(plain(row[0])) and not native:
        return  # A row that only labels the group below it.
    manual = not native and under(block, _MANUAL)
    command = None if manual else command_in(cell["command"], native)
    expect, note = _expect(cell["expect"], native)
    criterion = Criterion(
        id=plain(cell["id"]),
        text=cell["text"] or ("" if native else cell["command"]),
        command=command,
        expect=expect if command else "",
        note=note if command else _manual_note(cell),
        line=line,
        slice=plain(cell["slice"]) or slice_of(block),
        claim=read_claim(cell["status"], cell["evidence"], native=native),
        form="table" if native else "foreign",
        claim_columns=verdicts,
    )
    if native or plain(cell["kind"]).lower() == "guard":
        into.problems += set_kind(criterion, cell["kind"])
    into.criteria.append(criterion)


def _manual_note(cell: dict[str, str]) -> str:
    parts = (cell["command"] if cell["text"] else "", cell["expect"])
    return "; ".join(part for part in parts if not _EMPTY.fullmatch(part))


def _expect(cell: str, native: bool) -> tuple[str, str]:
    if (whole := whole_span(cell)) is not None:
        return whole, ""
    if not cell.strip("-—– "):
        return "", ""
    return (cell, "") if native or re.fullmatch("/.+/", cell) else expectation(cell)
