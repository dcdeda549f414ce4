"""What several dialects share."""

import re

from workbench.domain.criteria import Kind
from workbench.markdown import Block, plain
from workbench.plan.claims import tick
from workbench.plan.commands import check_in
from workbench.plan.model import Criterion, Problem

ID = r"[A-Z][A-Za-z]{0,7}[-_]?\d+(?:[.-]\d+)*[a-z]?"
ABOUT_ACCEPTANCE = re.compile(
    r"accept|criteri|verif|validat|definition of done|done when|contract|\bgates?\b|\bchecks\b"
    r"|test plan|abnahme|akzeptanz|critère|aceptaci|受け入れ|验收|검증|приёмк|приемк",
    re.I,
)
_LEADING_ID = re.compile(rf"[*_\[]*({ID})[*_\]]*(?:[:.)][*_]*|\s[—–-])?\s+(?=\S)")
_OUTLINE_NUMBER = re.compile(r"\d+(?:\.\d+)+\.?\s+")
_SLICE = re.compile(r"(?:batch|phase|slice|milestone|wave|stage)\s+(?:\d[\w.]*|[A-Z]\b)", re.I)
_KINDS: dict[str, Kind] = {"": "change", "change": "change", "guard": "guard", "manual": "manual"}


def split_id(text: str) -> tuple[str, str]:
    """An author's own ID and the rest. Outline numbers shift, so they are no IDs."""
    leading_id = _LEADING_ID.match(text)
    if leading_id:
        return leading_id[1], text[leading_id.end() :]
    number = _OUTLINE_NUMBER.match(text)
    if number:
        return "", text[number.end() :]
    return "", text


def slice_of(block: Block) -> str:
    """The nearest heading above that names a phase or its like."""
    for heading in reversed(block.headings):
        name = _SLICE.match(plain(heading))
        if name:
            return name[0].rstrip(".")
    return ""


def under(block: Block, heading: re.Pattern[str]) -> bool:
    return any(heading.search(text) for text in block.headings)


def from_sentence(block: Block, *, runnable: bool = True) -> Criterion:
    name, text = split_id(block.prose)
    criterion = Criterion(
        id=name,
        text=text,
        line=block.line,
        end=block.end,
        slice=slice_of(block),
        claim=tick(block.ticked),
    )
    if runnable:
        check = check_in(text)
        if check:
            set_check(criterion, check.command, check.expect)
    return criterion


def set_check(criterion: Criterion, command: str, expect: str = "") -> None:
    """Turn a manual criterion into one that is run."""
    criterion.command = command
    criterion.expect = expect
    criterion.kind = "change"


def set_kind(criterion: Criterion, written: str) -> list[Problem]:
    written = plain(written).lower().strip("-—– ")
    if written not in _KINDS:
        message = f"'{written}' is not a kind. Write change, guard or manual."
    elif written == "manual" and criterion.command:
        message = "A manual criterion has no check. Remove the check, or change the kind."
    elif written in ("change", "guard") and not criterion.command:
        message = f"A {written} criterion needs a check. Give one in backticks, or write manual."
    else:
        criterion.kind = _KINDS[written] if criterion.command else "manual"
        return []
    return [Problem(criterion.line, "kind", message)]
