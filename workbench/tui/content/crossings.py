"""What the crossed runs showed, as paragraphs of a pane."""

from collections.abc import Mapping
from functools import partial

from rich.text import Text

from workbench.contract.crossing_text import excerpt_lines, objection_parts, tally_lines
from workbench.domain.crossing import Crossing, Excerpt
from workbench.tui.content.base import Fitted, Paragraph
from workbench.tui.drawing import labelled, marked, styled


def objection_paragraphs(crossings: Mapping[str, Crossing]) -> list[Paragraph]:
    """With a blank line between objections, and none around them."""
    paragraphs: list[Paragraph] = []
    for part in objection_parts(crossings):
        if isinstance(part, Excerpt):
            paragraphs.append(Fitted(partial(_draw_excerpt, part)))
        elif part:
            paragraphs.append([*part])
        else:
            paragraphs.append("")
    for crossing in crossings.values():
        if crossing.trouble:
            paragraphs += ["", [marked("broken"), crossing.trouble]]
    return paragraphs[1:]


def tally_paragraphs(crossings: Mapping[str, Crossing]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for *heading, names in tally_lines(crossings, most=10):
        paragraphs += [styled(*heading), ["  ", names]]
    return paragraphs


def _draw_excerpt(excerpt: Excerpt, width: int) -> list[Text]:
    rows = []
    for label, *rest in excerpt_lines(excerpt, width):
        rows += labelled(label, styled(*rest), width)
    return rows
