"""The native one-line forms: `- AC-2 text · check: … · expect: …` and `done: text · check: …`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from workbench.markdown import CODE_SPAN, Block, Document, span_text, whole_span
from workbench.plan.claims import read_claim, tick
from workbench.plan.dialects.common import (
    ABOUT_ACCEPTANCE,
    set_kind,
    slice_of,
    split_id,
    under,
)
from workbench.plan.model import Criterion, Problem, Reading

_FIELD = re.compile(r"\s*[·•∙⋅]\s*\**(check|expect|kind|slice|status|evidence)\**\s*:\**\s*", re.I)
_DONE = re.compile(r"\**done\**:\**\s+", re.I)
_UNSEPARATED_FIELD = re.compile(r"\b(?:expect|kind) ?:", re.I)
_NO_CHECK = ("", "manual", "none", "-")


class Statement(Struct, gc=False):
    """What may be one criterion. It can wrap, and a block can hold several."""

    block: Block
    line: int
    end: int
    text: str


def fields(text: str) -> list[re.Match[str]]:
    """The start of each field. One inside a code span is part of that code."""
    hidden = CODE_SPAN.sub(lambda span: "`" * len(span[0]), text)
    return list(_FIELD.finditer(hidden))


def statements(block: Block) -> Iterator[Statement]:
    lines = block.own_lines
    later_starts = [n for n in range(1, len(lines)) if _starts_statement(lines[n], block)]
    for start, stop in pairwise([0, *later_starts, len(lines)]):
        text = " ".join(lines[start:stop])
        yield Statement(block, block.line + start, block.line + stop - 1, text)


def _starts_statement(line: str, block: Block) -> bool:
    return bool(_DONE.match(line)) or (block.kind == "text" and _has_id(line))


def _has_id(text: str) -> bool:
    name, _ = split_id(text)
    return bool(name)


def read(document: Document) -> Reading:
    reading = Reading()
    if not _FIELD.search(document.text):
        return reading
    candidates: list[Statement] = []
    for block in document.blocks:
        if block.kind in ("item", "text"):
            candidates += statements(block)
    sections_with_checks = {
        statement.block.headings for statement in candidates if fields(statement.text)
    }
    for statement in candidates:
        if statement.block.headings in sections_with_checks and _is_criterion(statement):
            _read_statement(statement, reading)
    return reading


def _is_criterion(statement: Statement) -> bool:
    """Beside checks, a sibling without one is a manual criterion, not something to pass over."""
    if fields(statement.text) or _DONE.match(statement.text):
        return True
    block = statement.block
    if block.kind != "item":
        return False
    return _has_id(statement.text) or (block.level == 0 and under(block, ABOUT_ACCEPTANCE))


def _read_statement(statement: Statement, into: Reading) -> None:
    head, named_values = _split_fields(statement.text)
    values = dict(named_values)
    if len(values) < len(named_values):
        message = "A field is given twice. Give each criterion a line of its own."
        into.problems.append(Problem(statement.line, "repeated-field", message))
    done = _DONE.match(head)
    if done:
        head = head[done.end() :]
    name, sentence = split_id(head)
    check = values.get("check", "")
    expect = values.get("expect", "")
    claim = read_claim(values.get("status", ""), values.get("evidence", ""))
    criterion = Criterion(
        id=name,
        text=sentence,
        command=_command_in(check),
        expect=whole_span(expect) or expect,
        line=statement.line,
        end=statement.end,
        slice=values.get("slice") or slice_of(statement.block),
        claim=claim or tick(statement.block.ticked),
        form="line",
    )
    into.problems += _problems_after_command(check, statement.line)
    into.problems += set_kind(criterion, values.get("kind", ""))
    into.criteria.append(criterion)


def _split_fields(text: str) -> tuple[str, list[tuple[str, str]]]:
    """What comes before the first field, and then each field's name and value."""
    named_values: list[tuple[str, str]] = []
    end = len(text)
    for field in reversed(fields(text)):
        named_values.append((field[1].lower(), text[field.end() : end]))
        end = field.start()
    named_values.reverse()
    return text[:end], named_values


def _command_in(check: str) -> str | None:
    span = CODE_SPAN.match(check)
    command = span_text(span) if span else check
    if command.strip().lower() in _NO_CHECK:
        return None
    return command


def _problems_after_command(check: str, line: int) -> list[Problem]:
    """Only the first code span is run, so more that was meant to count is an error."""
    span = CODE_SPAN.match(check)
    if not span:
        return []
    rest = check[span.end() :]
    if "`" in rest:
        message = "This check has more than one code span. Join the commands with && in one."
        return [Problem(line, "split-check", message)]
    stray = _UNSEPARATED_FIELD.search(rest)
    if stray:
        message = f"'{stray[0]}' would be ignored. Put a · before it."
        return [Problem(line, "unseparated-field", message)]
    return []
