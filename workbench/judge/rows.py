"""Files of pairs, as JSON Lines or CSV: reading their rows, and writing them."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from workbench.errors import BadInput
from workbench.exports import JSON_MARKER
from workbench.files import read_text

LARGEST_FILE = 500_000_000
REQUIRED = ("id", "task", "a", "b")
Row = dict[str, object]
# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


def read_rows(path: Path) -> Iterator[tuple[int, Row | str]]:
    """Each row, or what is wrong with it, after the line on which it starts."""
    text = read_text(path, str(path), LARGEST_FILE).removeprefix("\ufeff")
    start = text.lstrip()[:1]
    if start == "[":
        raise BadInput(f"{path}: this is one JSON array. Write one object a line: jq -c '.[]'.")
    return _json_rows(text) if start == "{" or "json" in path.suffix else _csv_rows(text, path)


def _column(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def _json_rows(text: str) -> Iterator[tuple[int, Row | str]]:
    decode = msgspec.json.Decoder(Row).decode
    for number, line in enumerate(
        re.split(r"\r\n?|\n", text) if "\r" in text else text.split("\n"), 1
    ):
        if line := line.strip():
            try:
                row = decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                yield number, f"not a JSON object ({error})"
            else:
                yield number, row if "task" in row else {_column(k): v for k, v in row.items()}


def _csv_rows(text: str, path: Path) -> Iterator[tuple[int, Row | str]]:
    csv.field_size_limit(LARGEST_FILE)
    text, skipped = (body := text.lstrip()), text.count("\n", 0, len(text) - len(body))
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    spaced = f"{delimiter} " in text.partition("\n")[0]
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    line = skipped + 1
    try:
        header = list(map(_column, next(reader, [])))
        if missing := [name for name in REQUIRED if name not in header]:
            raise BadInput(f"{path}:{line}: no column named {missing[0]}. Name id, task, a and b.")
        if twice := [name for name in header if name and header.count(name) > 1]:
            raise BadInput(f"{path}:{line}: two columns are named {twice[0]}. Rename one.")
        line = skipped + reader.line_num + 1
        for cells in reader:
            if any(cells[len(header) :]):
                yield line, "more cells than columns; quote a cell that holds the separator"
            elif any(map(str.strip, cells)):
                plain = (c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells)
                yield line, dict(zip(header, plain, strict=False))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        yield line, f"not valid CSV ({error}); check its quotes"


def as_json_lines(rows: list[Row]) -> str:
    return "".join(json.dumps({JSON_MARKER: 1} | row) + "\n" for row in rows)


def as_csv(rows: list[Row]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(rows[0] if rows else REQUIRED)
    for row in rows:
        cells = ("" if value is None else str(value) for value in row.values())
        writer.writerow("'" + cell if _FORMULA.match(cell) else cell for cell in cells)
    return out.getvalue()
