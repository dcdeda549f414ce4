"""Pairs, and what judges decided about them, as text."""

import re
from typing import NamedTuple

from rich.text import Text

from workbench.judge.labelling import Showing
from workbench.judge.records import Choice, Decision, Label, Pair
from workbench.marks import DIFF_TONES
from workbench.text import canonical, percent, squeeze
from workbench.tui.content.base import Paragraph, TextContent
from workbench.tui.drawing import Piece, fit, labelled, styled

_IS_DIFF = re.compile(r"^--- .*\n\+\+\+ .*\n@@ ", re.M)


class Disagreement(NamedTuple):
    pair: Pair
    label: Label
    decision: Decision


def paragraphs(text: str) -> list[Paragraph]:
    lines = canonical(text).strip("\n").split("\n")
    if _IS_DIFF.search(text):
        return [(line, _diff_tone(line)) for line in lines]
    return list(lines)


def _diff_tone(line: str) -> str:
    if line.startswith(("--- ", "+++ ")):
        return "strong"
    return DIFF_TONES.get(line[:1], "")


def opinion(decision: Decision, showing: Showing, mine: Choice | None) -> list[Paragraph]:
    """A judge's decision beside the person's, with the sides named as they were shown."""
    heading: list[Piece] = [(decision.judge, "strong"), "  ", _agreement(decision, showing, mine)]
    if decision.confidence is not None:
        heading.append((f"  {percent(decision.confidence)} sure", "quiet"))
    return [styled(*heading), *decision.reason_lines(swapped=showing.swapped)]


def _agreement(decision: Decision, showing: Showing, mine: Choice | None) -> Piece:
    winner = decision.winner
    if winner is None:
        return "· was undecided", "quiet"
    if winner == mine:
        return f"✓ agrees: {showing.flip(winner)}", "good"
    symbol = "·" if mine == "tie" else "✗"
    return f"{symbol} chose {showing.flip(winner)}", "bad"


def draw_disagreement(row: Disagreement, width: int) -> list[Text]:
    pair, label, decision = row
    said = f"  {label.by}: {label.choice}  {decision.judge}: {decision.winner}"
    heading = styled((pair.id, "strong"), (said, "warn"), (f"  {label.note}", "quiet"))
    task = labelled("  ", (squeeze(pair.task[:400]), "quiet"), width)
    return [fit(heading, width), *task[:1]]


def disagreement_in_full(row: Disagreement) -> TextContent:
    pair, label, decision = row
    lines = opinion(decision, Showing(pair), label.choice)
    for name, text in (("task", pair.task), ("a", pair.a), ("b", pair.b)):
        title = f"── {name}"
        if name == label.choice:
            title += f" (chosen by {label.by})"
        lines += ["", (title, "heading"), *paragraphs(text)]
    return TextContent(pair.id, lines)
