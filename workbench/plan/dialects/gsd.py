"""`<verify>` tags and the boxes inside `<verification>`. The files only look like XML."""

import re
from bisect import bisect
from collections.abc import Iterator

from msgspec import Struct

from workbench.markdown import Document, whole_span
from workbench.plan.commands import check_in, is_bare_command, script_command
from workbench.plan.dialects.common import from_sentence, set_check
from workbench.plan.model import Criterion, Reading
from workbench.text import squeeze

_TAG = re.compile(r"^\s*<(name|verify|verification)>", re.M)
_AUTOMATED = re.compile(r"<automated>(.*?)</automated>", re.S)
_TASK_NUMBER = re.compile(r"^Task \d+\W*")
# The ampersand comes last, so that `&amp;lt;` is decoded only once.
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&"}


class _Element(Struct):
    tag: str
    body: str
    line: int
    end: int


def read(document: Document) -> Reading:
    if "<verif" not in document.text:
        return Reading()
    criteria: list[Criterion] = []
    task = ""
    for element in _elements(document):
        if element.tag == "name":
            task = _TASK_NUMBER.sub("", squeeze(element.body))
        elif element.tag == "verify":
            criteria.append(_from_verify(element, task))
        else:
            criteria += _boxes_in(element, document)
    return Reading(criteria)


def _elements(document: Document) -> Iterator[_Element]:
    """Those that are closed, and are not examples in a fence."""
    text = document.text
    line_starts = [0, *(newline.end() for newline in re.finditer("\n", text))]
    fenced_lines: set[int] = set()
    for block in document.blocks:
        if block.kind == "fence":
            fenced_lines.update(range(block.line, block.end + 1))
    for opening in _TAG.finditer(text):
        line = bisect(line_starts, opening.start(1))
        if line in fenced_lines:
            continue
        tag = opening[1]
        closing = text.find(f"</{tag}>", opening.end())
        if closing >= 0:
            yield _Element(tag, text[opening.end() : closing], line, bisect(line_starts, closing))


def _boxes_in(element: _Element, document: Document) -> Iterator[Criterion]:
    for block in document.blocks:
        if block.ticked is not None and element.line <= block.line <= element.end:
            criterion = from_sentence(block)
            # To Markdown, the closing tag is a wrapped line of the last box.
            criterion.text = criterion.text.partition("</verification>")[0].strip()
            yield criterion


def _from_verify(element: _Element, task: str) -> Criterion:
    automated = _AUTOMATED.search(element.body)
    written = _decoded(automated[1] if automated else element.body).strip()
    sentence = squeeze(written)
    criterion = Criterion(text=task or sentence, line=element.line, end=element.end)
    code = whole_span(written)
    if code:
        set_check(criterion, code)
    elif is_bare_command(written) or (automated and not written.startswith("MISSING")):
        script = script_command(written)
        if script:
            set_check(criterion, script)
    else:
        check = check_in(sentence)
        if check:
            set_check(criterion, check.command, check.expect)
            criterion.note = check.note
        elif task:
            criterion.note = sentence
    return criterion


def _decoded(text: str) -> str:
    for entity, character in _ENTITIES.items():
        text = text.replace(entity, character)
    return text
