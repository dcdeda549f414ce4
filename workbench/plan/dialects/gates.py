"""A box followed by CHECK, EXPECT and EVIDENCE lines."""

import re

from workbench.markdown import Document, whole_span
from workbench.plan.claims import tick
from workbench.plan.dialects.common import slice_of, split_id
from workbench.plan.model import Criterion, Reading

_FIELD = re.compile(r"(CHECK|EXPECT|EVIDENCE):\s*(.*)")


def read(document: Document) -> Reading:
    if "CHECK:" not in document.text:
        return Reading()
    criteria: list[Criterion] = []
    for block in document.blocks:
        if block.ticked is not None:
            name, text = split_id(block.text)
            claim = tick(block.ticked)
            criteria.append(
                Criterion(id=name, text=text, line=block.line, slice=slice_of(block), claim=claim)
            )
        elif not (criteria and block.kind in ("item", "text") and _FIELD.match(block.own_lines[0])):
            continue
        last = criteria[-1]
        last.end = block.end
        for field in filter(None, map(_FIELD.match, block.own_lines)):
            value = whole_span(field[2]) or field[2]
            if field[1] == "CHECK" and value:
                last.command = f"{last.command} && {value}" if last.command else value
                last.kind = "change"
            elif field[1] == "EXPECT":
                last.expect = value
    return Reading(criteria if any(criterion.command for criterion in criteria) else [])
