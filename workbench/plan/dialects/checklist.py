"""Any boxes, and the command blocks that a label says must pass."""

import re

from workbench.markdown import Document
from workbench.plan.dialects.common import from_sentence
from workbench.plan.dialects.section import from_code
from workbench.plan.model import Reading

_MUST_PASS = re.compile(r"(?:must|should) (?:pass|succeed)\W*$|^\W*verif\w+(?: with)?\W*$", re.I)
_NOT_CRITERIA = re.compile(r"auto-?decided", re.I)


def read(document: Document) -> Reading:
    reading = Reading()
    after_label = False
    for block in document.blocks:
        if block.ticked is not None and not _NOT_CRITERIA.search("".join(block.headings)):
            reading.criteria.append(from_sentence(block))
        elif block.kind == "fence" and after_label:
            reading.criteria += from_code(block)
        after_label = block.kind == "text" and bool(_MUST_PASS.search(block.lines[-1]))
    return reading
