"""Look up each finding's quote. What is not there is not counted."""

import contextlib
import re
from collections.abc import Iterator

from msgspec.structs import replace

from workbench.domain.findings import WHOLE_FILE, Finding
from workbench.review.bundle import Bundle
from workbench.review.quotes import dense, locate
from workbench.review.snapshot import clean_path
from workbench.text import digest

_NEIGHBOURS = 3
_SHORTEST_IN_CITED_FILE = 3
_SHORTEST_ELSEWHERE = 12


def anchor_of(text: str, span: tuple[int, int]) -> str:
    lines = text.split("\n")
    before = [line for line in lines[: span[0] - 1] if line.strip()][-_NEIGHBOURS:]
    after = [line for line in lines[span[1] :] if line.strip()][:_NEIGHBOURS]
    return digest(dense("".join([*before, *lines[span[0] - 1 : span[1]], *after])))[:12]


def substantiate(finding: Finding, bundle: Bundle) -> Finding:
    """The finding at the place where its quote really is, or marked as unsubstantiated."""
    cited = clean_path(finding.path)
    if cited not in bundle.new.paths and cited not in bundle.old.paths:
        cited = re.sub(r"^[ab]/|:\d+(?:-\d+)?$", "", cited)
    for image in bundle.images:
        if cited.rpartition("/")[2] == image.name:
            return replace(finding, path=image.name, line=0, anchor=digest(image.content)[:12])
    size = len(dense(finding.quote))
    with contextlib.suppress(TimeoutError):
        for path, text, removed in _places(bundle, cited):
            if size < (_SHORTEST_IN_CITED_FILE if path == cited else _SHORTEST_ELSEWHERE):
                break
            if span := locate(finding.quote, text, finding.line):
                anchor = _whole_file(bundle, path) if removed else anchor_of(text, span)
                return replace(finding, path=path, line=span[0], anchor=anchor)
    return replace(finding, status="unsubstantiated")


def _whole_file(bundle: Bundle, path: str) -> str:
    """Lines that the change removed are put right by a change anywhere in their file."""
    return WHOLE_FILE + digest(dense(bundle.new.shown(path) or ""))[:12]


def _places(bundle: Bundle, cited: str) -> Iterator[tuple[str, str, bool]]:
    plan = [bundle.work.plan.path] if bundle.work.plan else []
    for path in dict.fromkeys([cited, *bundle.changed, *plan]):
        if (text := bundle.new.shown(path)) is not None:
            yield path, text, False
        if path in bundle.changed and (text := bundle.old.shown(path)) is not None:
            yield path, text, True
    for diff in bundle.diffs:
        # A quote may run across removed and added lines, which only the diff holds together.
        if cited == diff.path:
            yield cited, re.sub(r"(?m)^[ +-]", "", diff.patch), True
    for path, text in bundle.new.sweep(bundle.new.paths):
        yield path, text, False


def cited_code_changed(finding: Finding, bundle: Bundle) -> bool:
    if not finding.anchor:
        return False
    if not finding.line:
        shown = {image.name: digest(image.content)[:12] for image in bundle.images}
        return shown.get(finding.path, finding.anchor) != finding.anchor
    if finding.cites_removed_lines:
        return finding.anchor != _whole_file(bundle, finding.path)
    # The same lines in another file were moved there, not mended.
    for path in dict.fromkeys([finding.path, *bundle.changed]):
        text = bundle.new.shown(path) or ""
        span = locate(finding.quote, text, finding.line)
        if span and anchor_of(text, span) == finding.anchor:
            return False
    return True
