"""The native one-line forms: `- AC-2 text · check: … · expect: …` and `done: text · check: …`."""

import re
from collections.abc import Iterator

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


def fields(text: str) -> list[re.Match[str]]:
    """The start of each field. One inside a code span is part of that code."""
    hidden = CODE_SPAN.sub(lambda span: "`" * len(span[0]), text)
    return list(_FIELD.finditer(hidden))


def statements(block: Block) -> Iterator[tuple[int, int, str]]:
    """The first line, last line and text of each statement, since one may wrap."""
    lines = block.own_lines
    starts = [0, *(n for n, line in enumerate(lines) if n and _starts_statement(line, block))]
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield block.line + start, block.line + stop - 1, " ".join(lines[start:stop])


def _starts_statement(line: str, block: Block) -> bool:
    return bool(_DONE.match(line) or (block.kind == "text" and split_id(line)[0]))


def read(document: Document) -> Reading:
    reading = Reading()
    if not _FIELD.search(document.text):
        return reading
    candidates = [
        (block, *statement)
        for block in document.blocks
        if block.kind in ("item", "text")
        for statement in statements(block)
    ]
    sections = {block.headings for block, _, _, text in candidates if fields(text)}
    for block, line, end, text in candidates:
        # A sibling without a check is a manual criterion, not something to pass over.
        beside_checks = block.headings in sections and (
            _DONE.match(text)
            or (block.kind == "item" and split_id(text)[0])
            or (block.kind == "item" and not block.level and under(block, ABOUT_ACCEPTANCE))
        )
        if fields(text) or beside_checks:
            _read_statement(block, line, end, text, reading)
    return reading


def _read_statement(block: Block, line: int, end: int, text: str, into: Reading) -> None:
    marks = fields(text)
    stops = [*(mark.start() for mark in marks), len(text)]
    pairs = [(m[1].lower(), text[m.end() : stop]) for m, stop in zip(marks, stops[1:], strict=True)]
    value = dict(pairs)
    if len(value) < len(pairs):
        message = "A field is given twice. Give each criterion a line of its own."
        into.problems.append(Problem(line, "repeated-field", message))
    head = text[: stops[0]]
    name, sentence = split_id(head[done.end() :] if (done := _DONE.match(head)) else head)
    check, expect = value.get("check", ""), value.get("expect", "")
    span = CODE_SPAN.match(check)
    command = span_text(span) if span else check
    criterion = Criterion(
        id=name,
        text=sentence,
        command=command if command.strip().lower() not in ("", "manual", "none", "-") else None,
        expect=whole_span(expect) or expect,
        line=line,
        end=end,
        slice=value.get("slice") or slice_of(block),
        claim=read_claim(value.get("status", ""), value.get("evidence", "")) or tick(block.ticked),
        form="line",
    )
    if span and "`" in check[span.end() :]:
        message = "This check has more than one code span. Join the commands with && in one."
        into.problems.append(Problem(line, "split-check", message))
    elif span and (stray := re.search(r"(?i)\b(?:expect|kind) ?:", check[span.end() :])):
        message = f"'{stray[0]}' would be ignored. Put a · before it."
        into.problems.append(Problem(line, "unseparated-field", message))
    into.problems += set_kind(criterion, value.get("kind", ""))
    into.criteria.append(criterion)
