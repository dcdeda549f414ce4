"""Files of pairs, as JSON Lines or CSV: reading their rows, and writing them."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from workbench.errors import BadInput
from workbench.exports import JSON_MARKER
from workbench.files import read_text

LARGEST_FILE = 500_000_000
REQUIRED = ("id", "task", "a", "b")
Row = dict[str, object]
# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


class Unreadable(Struct):
    """Stands in for a row that could not be read."""

    why: str


NumberedRows = Iterator[tuple[int, Row | Unreadable]]
"""Each row, after the line on which it starts."""


def read_rows(path: Path) -> NumberedRows:
    text = read_text(path, str(path), LARGEST_FILE).removeprefix("\ufeff")
    start = text.lstrip()[:1]
    if start == "[":
        raise BadInput(f"{path}: this is one JSON array. Write one object a line: jq -c '.[]'.")
    if start == "{" or "json" in path.suffix:
        return _json_rows(text)
    return _csv_rows(text, path)


def _column_name(written: str) -> str:
    return re.sub(r"[\s-]+", "_", written.strip().lower())


def _lines(text: str) -> list[str]:
    if "\r" in text:
        return re.split(r"\r\n?|\n", text)
    return text.split("\n")  # The usual case, and much faster.


def _json_rows(text: str) -> NumberedRows:
    decode = msgspec.json.Decoder(Row).decode
    for number, line in enumerate(_lines(text), 1):
        line = line.strip()
        if not line:
            continue
        try:
            row = decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            yield number, Unreadable(f"not a JSON object ({error})")
            continue
        # Tidying the names is slow, so a row that spells `task` our way is taken as it is.
        if "task" not in row:
            row = {_column_name(name): value for name, value in row.items()}
        yield number, row


def _csv_rows(text: str, path: Path) -> NumberedRows:
    csv.field_size_limit(LARGEST_FILE)
    body = text.lstrip()
    first_line = 1 + text.count("\n", 0, len(text) - len(body))
    heading = body.partition("\n")[0]
    delimiter = max(",;\t", key=heading.count)
    reader = csv.reader(
        io.StringIO(body, newline=""),
        delimiter=delimiter,
        skipinitialspace=f"{delimiter} " in heading,
        strict=True,
    )
    line = first_line
    try:
        columns = [_column_name(cell) for cell in next(reader, [])]
        _require_columns(columns, f"{path}:{line}")
        line = first_line + reader.line_num
        for cells in reader:
            if any(cells[len(columns) :]):
                yield (
                    line,
                    Unreadable("more cells than columns; quote a cell that holds the separator"),
                )
            elif any(map(str.strip, cells)):
                yield line, dict(zip(columns, map(_unescape_formula, cells), strict=False))
            line = first_line + reader.line_num
    except csv.Error as error:
        yield line, Unreadable(f"not valid CSV ({error}); check its quotes")


def _require_columns(columns: list[str], place: str) -> None:
    for name in REQUIRED:
        if name not in columns:
            raise BadInput(f"{place}: no column named {name}. Name id, task, a and b.")
    for name in columns:
        if name and columns.count(name) > 1:
            raise BadInput(f"{place}: two columns are named {name}. Rename one.")


def _escape_formula(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) else cell


def _unescape_formula(cell: str) -> str:
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    return cell


def as_json_lines(rows: list[Row]) -> str:
    return "".join(json.dumps({JSON_MARKER: 1} | row) + "\n" for row in rows)


def as_csv(rows: list[Row]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(rows[0].keys() if rows else REQUIRED)
    for row in rows:
        cells = ("" if value is None else str(value) for value in row.values())
        writer.writerow(map(_escape_formula, cells))
    return out.getvalue()
