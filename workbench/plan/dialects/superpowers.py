"""A `Run:` line and the `Expected:` line that follows it."""

import re

from workbench.markdown import Block, Document, code_spans, plain, whole_span
from workbench.plan.claims import tick
from workbench.plan.commands import expectation, is_bare_command, script_command
from workbench.plan.dialects.common import slice_of
from workbench.plan.model import Criterion, Reading

_RUN = re.compile(r"\**Run\**:\**\s*(.*)")
_EXPECTED = re.compile(r"\**Expected(?: [^:]{1,20})?\**:\**\s*(.*)")
_RED = re.compile(r"^\W*[Ff]ail|\bFAILS?\b|\b(?:will|should|must) fail\b")
_TASK_NUMBER = re.compile(r"^(?:task|step)\s+[\d.]+\W*", re.I)


def read(document: Document) -> Reading:
    criteria: list[Criterion] = []
    if "Expected" not in document.text:
        return Reading(criteria)
    still_red: dict[str, Criterion] = {}
    command, line, ticked = "", 0, None
    awaits_fence = False
    for block in document.blocks:
        if block.kind == "heading":
            command, ticked = "", None
        elif block.kind == "fence" and awaits_fence:
            command = script_command(block.code)
        awaits_fence = False
        if block.kind not in ("item", "text"):
            continue
        if block.ticked is not None:
            ticked = block.ticked
        for number, text in enumerate(block.own_lines, block.line):
            if run := _RUN.match(text):
                bare = run[1] if is_bare_command(run[1]) else ""
                command, line = next(iter(code_spans(run[1])), bare), number
                awaits_fence = not run[1]
            elif command and (expected := _EXPECTED.match(text)):
                criterion = _criterion(block, command, expected[1], line, number, ticked)
                # Red and then green is one criterion: the green step says what must come true.
                if earlier := still_red.pop(command, None):
                    criteria = [each for each in criteria if each is not earlier]
                if _RED.search(expected[1]) and not criterion.expect:
                    criterion.claim, criterion.note = None, ""
                    still_red[command] = criterion
                criteria.append(criterion)
                command = ""
    return Reading(criteria)


def _criterion(
    block: Block, command: str, expected: str, line: int, end: int, ticked: bool | None
) -> Criterion:
    literal = whole_span(expected.rstrip("."))
    expect, note = (literal, "") if literal else expectation(expected)
    task = _TASK_NUMBER.sub("", plain(block.headings[-1])) if block.headings else ""
    return Criterion(
        text=task or command,
        command=command,
        expect=expect,
        note=note,
        line=line,
        end=end,
        slice=slice_of(block),
        claim=tick(ticked),
    )
