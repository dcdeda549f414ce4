"""Which column of a table plays which role, whatever its name, place or language."""

import re
import shlex

import msgspec

from workbench.markdown import Block, cells, plain, table_rows, whole_span
from workbench.plan.commands import is_command
from workbench.plan.dialects.common import ABOUT_ACCEPTANCE, ID

Columns = dict[str, int]
"""The index of each role's column."""

# For each role, the headers that mean it, best first. Earlier roles choose first.
ROLES = {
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
}
_STATES_CRITERIA = re.compile(r"criteri|critère|kriteri|acceptance|done when|基準|标准")
_HEADER_PATTERNS = {role: list(map(re.compile, names)) for role, names in ROLES.items()}
_ID = re.compile(ID)
_EMPTY = re.compile(r"[-—–\s]*|n/a|none|manual|\(manual\)", re.I)


def columns_of(table: Block) -> Columns:
    """Empty if the table does not list criteria."""
    header = _header(table)
    columns = _named_columns(header)
    if is_native(table):
        return columns
    contents = _contents(table, len(header))
    _guess_from_contents(columns, contents)
    if not _lists_criteria(table, columns, contents):
        return {}
    return columns


def is_native(table: Block) -> bool:
    header = _header(table)
    return "check" in header and ("criterion" in header or "criteria" in header)


def is_id(cell: str) -> bool:
    return bool(_ID.fullmatch(plain(cell)))


def is_empty(cell: str) -> bool:
    return bool(_EMPTY.fullmatch(cell))


def json_command(cell: str) -> str:
    """The command in a cell such as `["make", "test"]`, or nothing."""
    try:
        return shlex.join(msgspec.json.decode(whole_span(cell) or cell, type=list[str]))
    except msgspec.DecodeError:
        return ""


def _header(table: Block) -> list[str]:
    return [plain(cell).lower().rstrip(":") for cell in cells(table.lines[0])]


def _named_columns(header: list[str]) -> Columns:
    columns: Columns = {}
    for role, patterns in _HEADER_PATTERNS.items():
        free = _free(columns, len(header))
        for pattern in patterns:
            matching = [index for index in free if pattern.match(header[index])]
            if matching:
                columns[role] = matching[0]
                break
    return columns


def _free(columns: Columns, width: int) -> list[int]:
    return [index for index in range(width) if index not in columns.values()]


def _contents(table: Block, width: int) -> list[list[str]]:
    """The cells of each column, from the top down."""
    contents: list[list[str]] = [[] for _ in range(width)]
    for _, row in table_rows(table):
        for column, cell in zip(contents, row, strict=False):
            column.append(cell)
    return contents


def _guess_from_contents(columns: Columns, contents: list[list[str]]) -> None:
    """Give the roles that no header names to the columns that look the part."""
    width = len(contents)
    if "command" not in columns:
        for index in _free(columns, width):
            if _mostly_commands(contents[index]):
                columns["command"] = index
                break
    if "id" not in columns and 0 in _free(columns, width) and _all_ids(contents[0]):
        columns["id"] = 0
    free = _free(columns, width)
    if "text" not in columns and free:
        columns["text"] = max(free, key=lambda index: _length(contents[index]))


def _lists_criteria(table: Block, columns: Columns, contents: list[list[str]]) -> bool:
    in_section = bool(table.headings and ABOUT_ACCEPTANCE.search(table.headings[-1]))
    if "command" not in columns:
        return in_section and "text" in columns
    if in_section or any(map(_STATES_CRITERIA.search, _header(table))):
        return True
    return "id" in columns and ("expect" in columns or _all_ids(contents[columns["id"]]))


def _filled(column: list[str]) -> list[str]:
    return [cell for cell in column if not is_empty(cell)]


def _mostly_commands(column: list[str]) -> bool:
    filled = _filled(column)
    commands = [cell for cell in filled if is_command(whole_span(cell) or json_command(cell))]
    return 2 * len(commands) > len(filled)


def _all_ids(column: list[str]) -> bool:
    filled = _filled(column)
    return bool(filled) and all(map(is_id, filled))


def _length(column: list[str]) -> int:
    return sum(map(len, _filled(column)))
