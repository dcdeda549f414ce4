"""A `Run:` line and the `Expected:` line that follows it."""

import re
from collections.abc import Iterator

from msgspec import Struct

from workbench.markdown import Block, Document, code_spans, plain, whole_span
from workbench.plan.claims import tick
from workbench.plan.commands import expectation, is_bare_command, script_command
from workbench.plan.dialects.common import slice_of
from workbench.plan.model import Criterion, Reading

_RUN = re.compile(r"\**Run\**:\**\s*(.*)")
_EXPECTED = re.compile(r"\**Expected(?: [^:]{1,20})?\**:\**\s*(.*)")
_RED = re.compile(r"^\W*[Ff]ail|\bFAILS?\b|\b(?:will|should|must) fail\b")
_TASK_NUMBER = re.compile(r"^(?:task|step)\s+[\d.]+\W*", re.I)


class _Step(Struct):
    command: str
    expected: str
    line: int
    end: int
    block: Block
    """The one that holds the `Expected:` line."""
    ticked: bool | None


def read(document: Document) -> Reading:
    if "Expected" not in document.text:
        return Reading()
    criteria: list[Criterion] = []
    still_red: dict[str, Criterion] = {}
    for step in _steps(document):
        # Red and then green is one criterion: the green step says what must come true.
        red = still_red.pop(step.command, None)
        if red:
            criteria = [kept for kept in criteria if kept is not red]
        criterion = _criterion(step)
        if _RED.search(step.expected) and not criterion.expect:
            criterion.claim = None
            criterion.note = ""
            still_red[step.command] = criterion
        criteria.append(criterion)
    return Reading(criteria)


def _steps(document: Document) -> Iterator[_Step]:
    command = ""
    run_line = 0
    ticked = None
    awaits_fence = False
    for block in document.blocks:
        if block.kind == "heading":
            command = ""
            ticked = None
        elif block.kind == "fence" and awaits_fence:
            command = script_command(block.code)
        awaits_fence = False
        if block.kind not in ("item", "text"):
            continue
        if block.ticked is not None:
            ticked = block.ticked
        for number, text in enumerate(block.own_lines, block.line):
            run = _RUN.match(text)
            if run:
                command = _command_in(run[1])
                run_line = number
                awaits_fence = not run[1]
            elif command:
                expected = _EXPECTED.match(text)
                if expected:
                    yield _Step(command, expected[1], run_line, number, block, ticked)
                    command = ""


def _command_in(written: str) -> str:
    spans = code_spans(written)
    if spans:
        return spans[0]
    return written if is_bare_command(written) else ""


def _criterion(step: _Step) -> Criterion:
    expect = whole_span(step.expected.rstrip("."))
    note = ""
    if not expect:
        expect, note = expectation(step.expected)
    return Criterion(
        text=_task_of(step.block) or step.command,
        command=step.command,
        expect=expect,
        note=note,
        line=step.line,
        end=step.end,
        slice=slice_of(step.block),
        claim=tick(step.ticked),
    )


def _task_of(block: Block) -> str:
    if not block.headings:
        return ""
    return _TASK_NUMBER.sub("", plain(block.headings[-1]))
