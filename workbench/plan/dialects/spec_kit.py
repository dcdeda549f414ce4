"""Given / When / Then items. A command in one is what the user does, never a check."""

import re

from workbench.markdown import Document
from workbench.plan.dialects.common import from_sentence
from workbench.plan.model import Reading

_SCENARIO = re.compile(r"\W*given\b.*\bthen\b", re.I)


def read(document: Document) -> Reading:
    items = [block for block in document.blocks if block.kind == "item"]
    scenarios = [item for item in items if _SCENARIO.match(item.prose)]
    return Reading([from_sentence(scenario, runnable=False) for scenario in scenarios])
