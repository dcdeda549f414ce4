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
    found: list[tuple[int, str]] = []
    labelled = False
    for block in plan.document.blocks:
        listed = labelled or any(map(_LABEL.match, block.headings))
        if block.kind == "item" and listed:
            found.append((block.line, block.prose))
        elif block.kind == "table" and listed:
            found += [(line, " — ".join(row)) for line, row in table_rows(block)]
        elif block.kind != "item":
            labelled = block.kind == "text" and bool(_LABEL.match(block.lines[-1]))
    return [
        AutoChoice("D-" + digest(squeeze(text))[:4], squeeze(text), line) for line, text in found
    ]
