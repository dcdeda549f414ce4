"""Numbered EARS requirements. Their keywords stay in English when the headings do not."""

import re

from workbench.markdown import Document
from workbench.plan.dialects.common import from_sentence
from workbench.plan.model import Reading

_EARS = re.compile(r"\W*(?:WHEN|IF|WHILE|WHERE|THE)\b.*(?:SHALL|THEN|THE\b)|.*\b(?:SHALL|shall)\b")


def read(document: Document) -> Reading:
    numbered = [block for block in document.blocks if block.marker[:1].isdigit()]
    sections = {block.headings for block in numbered if _EARS.match(block.prose)}
    requirements = [block for block in numbered if block.headings in sections]
    return Reading([from_sentence(block, runnable=False) for block in requirements])
