"""Look up each finding's quote. What is not there is not counted."""

import contextlib
import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from workbench.domain.findings import WHOLE_FILE, Finding
from workbench.models.protocol import Image
from workbench.review.bundle import Bundle
from workbench.review.quotes import Span, dense, locate
from workbench.review.snapshot import clean_path
from workbench.text import digest

_NEIGHBOURS = 3
_ANCHOR_LENGTH = 12
_SHORTEST_IN_CITED_FILE = 3
_SHORTEST_ELSEWHERE = 12
_DIFF_PREFIX_OR_LINES = re.compile(r"^[ab]/|:\d+(?:-\d+)?$")
_DIFF_MARKER = re.compile(r"(?m)^[ +-]")


class _Place(Struct):
    """A text in which a quote may stand."""

    path: str
    text: str
    has_removed_lines: bool = False


def substantiate(finding: Finding, bundle: Bundle) -> Finding:
    """The finding at the place where its quote really is, or marked as unsubstantiated."""
    cited = _cited_path(finding, bundle)
    for image in bundle.images:
        if cited.rpartition("/")[2] == image.name:
            return replace(finding, path=image.name, line=0, anchor=_image_anchor(image))
    size = len(dense(finding.quote))
    with contextlib.suppress(TimeoutError):
        for place in _places(bundle, cited):
            shortest = _SHORTEST_ELSEWHERE
            if place.path == cited:
                shortest = _SHORTEST_IN_CITED_FILE
            if size < shortest:
                break
            span = locate(finding.quote, place.text, finding.line)
            if span is None:
                continue
            if place.has_removed_lines:
                anchor = _file_anchor(bundle, place.path)
            else:
                anchor = _lines_anchor(place.text, span)
            return replace(finding, path=place.path, line=span.first, anchor=anchor)
    return replace(finding, status="unsubstantiated")


def cited_code_changed(finding: Finding, bundle: Bundle) -> bool:
    if not finding.anchor:
        return False
    if not finding.line:
        # It cites a picture. One that this round was not given counts as unchanged.
        anchors = {image.name: _image_anchor(image) for image in bundle.images}
        return finding.path in anchors and anchors[finding.path] != finding.anchor
    if finding.cites_removed_lines:
        return finding.anchor != _file_anchor(bundle, finding.path)
    # The same lines in another file were moved there, not mended.
    for path in dict.fromkeys([finding.path, *bundle.changed]):
        text = bundle.new.shown(path) or ""
        span = locate(finding.quote, text, finding.line)
        if span and _lines_anchor(text, span) == finding.anchor:
            return False
    return True


def _cited_path(finding: Finding, bundle: Bundle) -> str:
    """A reviewer may write `b/app.py` or `app.py:12` for `app.py`."""
    path = clean_path(finding.path)
    if path in bundle.new.paths or path in bundle.old.paths:
        return path
    return _DIFF_PREFIX_OR_LINES.sub("", path)


def _places(bundle: Bundle, cited: str) -> Iterator[_Place]:
    """The likeliest first."""
    likely = [cited, *bundle.changed]
    if bundle.work.plan:
        likely.append(bundle.work.plan.path)
    for path in dict.fromkeys(likely):
        new_text = bundle.new.shown(path)
        if new_text is not None:
            yield _Place(path, new_text)
        if path in bundle.changed:
            old_text = bundle.old.shown(path)
            if old_text is not None:
                yield _Place(path, old_text, has_removed_lines=True)
    for diff in bundle.diffs:
        # A quote may run across removed and added lines, which only the diff holds together.
        if cited == diff.path:
            yield _Place(cited, _DIFF_MARKER.sub("", diff.patch), has_removed_lines=True)
    for path, text in bundle.new.sweep(bundle.new.paths):
        yield _Place(path, text)


def _lines_anchor(text: str, span: Span) -> str:
    lines = text.split("\n")
    before = [line for line in lines[: span.first - 1] if line.strip()]
    cited = lines[span.first - 1 : span.last]
    after = [line for line in lines[span.last :] if line.strip()]
    with_neighbours = [*before[-_NEIGHBOURS:], *cited, *after[:_NEIGHBOURS]]
    return digest(dense("".join(with_neighbours)))[:_ANCHOR_LENGTH]


def _file_anchor(bundle: Bundle, path: str) -> str:
    """Lines that the change removed are put right by a change anywhere in their file."""
    return WHOLE_FILE + digest(dense(bundle.new.shown(path) or ""))[:_ANCHOR_LENGTH]


def _image_anchor(image: Image) -> str:
    return digest(image.content)[:_ANCHOR_LENGTH]
