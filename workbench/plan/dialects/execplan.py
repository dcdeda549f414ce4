"""The Validation and Acceptance section. The boxes elsewhere in such a plan track progress."""

import re

from workbench.markdown import Document
from workbench.plan.dialects import section
from workbench.plan.model import Reading

_HEADING = re.compile(r"validation (?:and|&) acceptance", re.I)


def read(document: Document) -> Reading:
    return section.read(document, _HEADING)
