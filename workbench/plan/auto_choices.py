"""The choices that an agent made without asking, listed under an Auto-decided heading."""

import re

from msgspec import Struct

from workbench.markdown import table_rows
from workbench.plan.model import Plan
from workbench.text import digest, squeeze

_LABEL = re.compile(r"\W*auto[ -]?decided\b", re.I)


class AutoChoice(Struct):
    id: str
    text: str
    line: int


def auto_decided(plan: Plan) -> list[AutoChoice]:
    choices: list[AutoChoice] = []
    after_label = False
    for block in plan.document.blocks:
        in_list = after_label or any(map(_LABEL.match, block.headings))
        if block.kind == "item" and in_list:
            choices.append(_choice(block.prose, block.line))
        elif block.kind == "table" and in_list:
            choices += [_choice(" — ".join(row), line) for line, row in table_rows(block)]
        elif block.kind != "item":
            after_label = block.kind == "text" and bool(_LABEL.match(block.lines[-1]))
    return choices


def _choice(written: str, line: int) -> AutoChoice:
    text = squeeze(written)
    return AutoChoice("D-" + digest(text)[:4], text, line)
