"""A box followed by CHECK, EXPECT and EVIDENCE lines."""

import re

from workbench.markdown import Block, Document, whole_span
from workbench.plan.claims import tick
from workbench.plan.dialects.common import set_check, slice_of, split_id
from workbench.plan.model import Criterion, Reading

_FIELD = re.compile(r"(CHECK|EXPECT|EVIDENCE):\s*(.*)")


def read(document: Document) -> Reading:
    if "CHECK:" not in document.text:
        return Reading()
    criteria: list[Criterion] = []
    for block in document.blocks:
        if block.ticked is not None:
            criteria.append(_from_box(block))
            _add_fields(criteria[-1], block)
        elif criteria and _starts_with_field(block):
            _add_fields(criteria[-1], block)
    if not any(criterion.command for criterion in criteria):
        return Reading()
    return Reading(criteria)


def _from_box(block: Block) -> Criterion:
    name, text = split_id(block.text)
    claim = tick(block.ticked)
    return Criterion(id=name, text=text, line=block.line, slice=slice_of(block), claim=claim)


def _starts_with_field(block: Block) -> bool:
    return block.kind in ("item", "text") and bool(_FIELD.match(block.own_lines[0]))


def _add_fields(criterion: Criterion, block: Block) -> None:
    criterion.end = block.end
    for line in block.own_lines:
        field = _FIELD.match(line)
        if not field:
            continue
        name, written = field.groups()
        value = whole_span(written) or written
        if name == "EXPECT":
            criterion.expect = value
        elif name == "CHECK" and value:
            if criterion.command:
                value = f"{criterion.command} && {value}"
            set_check(criterion, value, criterion.expect)
