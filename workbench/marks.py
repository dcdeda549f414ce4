"""The symbol and tone of each state, for every front end. Colour alone never shows a state."""

from typing import NamedTuple

Piece = str | tuple[str, str]
"""Text, or text and its tone."""
Line = list[Piece]


class Mark(NamedTuple):
    symbol: str
    tone: str


STAGES = ("Plan", "Falsify", "Freeze", "Assess", "Review", "Gate")
MARKS = {
    "pass": Mark("✓", "good"),
    "fail": Mark("✗", "bad"),
    "vacuous": Mark("○", "warn"),
    "broken": Mark("!", "bad"),
    "red": Mark("✓", "good"),
    "weak red": Mark("~", "warn"),
    "green": Mark("✓", "good"),
    "already green": Mark("✗", "bad"),
    "not green": Mark("✗", "bad"),
    "verified": Mark("✓", "good"),
    "failed": Mark("✗", "bad"),
    "contradicted": Mark("≠", "bad"),
    "weakened": Mark("↓", "bad"),
    "hollow": Mark("○", "bad"),
    "unverified": Mark("·", "quiet"),
    "stale": Mark("↻", "warn"),
    "manual": Mark("·", "quiet"),
    "not run": Mark("·", "quiet"),
    "waiting": Mark("·", "quiet"),
    "working": Mark("◐", "warn"),
    "done": Mark("✓", "good"),
}
SEVERITY_TONES = {"critical": "bad", "major": "warn", "minor": "quiet"}
DIFF_TONES = {"+": "good", "-": "bad", "@": "quiet"}
