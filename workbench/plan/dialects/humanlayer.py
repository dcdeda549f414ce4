"""Boxes under Automated Verification and Manual Verification."""

import re

from workbench.markdown import Document, plain
from workbench.plan.dialects.common import from_sentence
from workbench.plan.model import Reading

_SECTION = re.compile(r"(automated|manual) verification:?$", re.I)


def read(document: Document) -> Reading:
    reading = Reading()
    section = None
    for block in document.blocks:
        if block.kind == "heading":
            section = _SECTION.match(plain(block.text))
        elif block.kind == "text":
            section = _SECTION.match(plain(block.lines[0])) or section
        elif section and block.ticked is not None:
            runnable = section[1].lower() == "automated"
            reading.criteria.append(from_sentence(block, runnable=runnable))
    return reading
