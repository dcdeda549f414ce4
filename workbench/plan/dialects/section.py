"""Items and command blocks under a heading such as Acceptance criteria."""

import re

from workbench.markdown import Block, Document
from workbench.plan.commands import is_command, script_command
from workbench.plan.dialects.common import from_sentence, slice_of, under
from workbench.plan.model import Criterion, Reading

_HEADING = re.compile(
    r"acceptance|success criteria|definition of done|done when|^\W*(?:\d+\W+)?verification\W*$",
    re.I,
)
_SHELLS = ("", "bash", "sh", "shell", "zsh", "console")


def read(document: Document, heading: re.Pattern[str] = _HEADING) -> Reading:
    reading = Reading()
    for block in document.blocks:
        if block.kind == "item" and under(block, heading):
            reading.criteria.append(from_sentence(block))
        elif block.kind in ("fence", "indented") and under(block, heading):
            reading.criteria += from_code(block)
    return reading


def from_code(block: Block) -> list[Criterion]:
    if block.text not in _SHELLS:
        return []
    command = script_command(block.code)
    if not is_command(command):
        return []
    text = f"`{command}` succeeds"
    return [
        Criterion(text=text, command=command, line=block.line, end=block.end, slice=slice_of(block))
    ]
