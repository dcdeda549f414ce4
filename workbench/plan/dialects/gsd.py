"""`<verify>` tags and the boxes inside `<verification>`. The files only look like XML."""

import re
from bisect import bisect

from workbench.markdown import Document, whole_span
from workbench.plan.commands import check_in, is_bare_command, script_command
from workbench.plan.dialects.common import from_sentence
from workbench.plan.model import Criterion, Reading
from workbench.text import squeeze

_TAG = re.compile(r"^\s*<(name|verify|verification)>", re.M)
_AUTOMATED = re.compile(r"<automated>(.*?)</automated>", re.S)


def read(document: Document) -> Reading:
    text = document.text
    if "<verif" not in text:
        return Reading()
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    fenced = {n for b in document.blocks if b.kind == "fence" for n in range(b.line, b.end + 1)}
    criteria: list[Criterion] = []
    task, end = "", 0
    for tag in _TAG.finditer(text):
        line = bisect(starts, tag.end() - 1)
        if line in fenced or (end := text.find(f"</{tag[1]}>", tag.end())) < 0:
            continue
        body, last = text[tag.end() : end], bisect(starts, end)
        if tag[1] == "name":
            task = re.sub(r"^Task \d+\W*", "", squeeze(body))
        elif tag[1] == "verify":
            criteria.append(_verify(task, body, line, last))
        else:
            for block in document.blocks:
                if block.ticked is not None and line <= block.line <= last:
                    criteria.append(criterion := from_sentence(block))
                    criterion.text = criterion.text.partition("</verification>")[0].strip()
    return Reading(criteria)


def _verify(task: str, body: str, line: int, end: int) -> Criterion:
    automated = _AUTOMATED.search(body)
    inner = (automated[1] if automated else body).strip()
    for entity, character in (("&lt;", "<"), ("&gt;", ">"), ("&quot;", '"'), ("&amp;", "&")):
        inner = inner.replace(entity, character)
    criterion = Criterion(text=task or squeeze(inner), line=line, end=end)
    if whole := whole_span(inner):
        criterion.command = whole
    elif is_bare_command(inner) or (automated and not inner.startswith("MISSING")):
        criterion.command = script_command(inner) or None
    elif check := check_in(squeeze(inner)):
        criterion.command, criterion.expect = check.command, check.expect
        criterion.note = check.note
    elif task:
        criterion.note = squeeze(inner)
    criterion.kind = "change" if criterion.command else "manual"
    return criterion
