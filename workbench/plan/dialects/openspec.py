"""`Scenario:` headings, each with its WHEN and THEN bullets."""

import re

from workbench.markdown import Document
from workbench.plan.commands import is_command
from workbench.plan.dialects.common import set_check, slice_of
from workbench.plan.model import Criterion, Reading

_SCENARIO = re.compile(r"scenario:\s*(.*)", re.I)
_MUST_EXIT_ZERO = re.compile(
    r"\W*(?:THEN|AND)\b[^`]*\b(?:execute|run)s? `([^`]+)`"
    r"[^`]*\bexits?(?: with)?(?: code| status)? 0"
)


def read(document: Document) -> Reading:
    reading = Reading()
    scenario = None
    for block in document.blocks:
        if block.kind == "heading":
            scenario = None
            title = _SCENARIO.match(block.text)
            if title:
                scenario = Criterion(text=f"{title[1]}:", line=block.line, slice=slice_of(block))
                reading.criteria.append(scenario)
        elif scenario and block.kind in ("item", "text"):
            scenario.text += " " + block.prose.replace("**", "")
            scenario.end = block.end
            run = _MUST_EXIT_ZERO.match(block.prose)
            if run and is_command(run[1]):
                set_check(scenario, run[1])
    return reading
