"""The symbol and tone of each state, for every front end. No state is told by colour alone."""

Piece = str | tuple[str, str]
"""Text, or text and its tone."""
Line = list[Piece]

STAGES = ("Plan", "Falsify", "Freeze", "Assess", "Review", "Gate")
MARKS = {
    "pass": ("✓", "good"),
    "fail": ("✗", "bad"),
    "vacuous": ("○", "warn"),
    "broken": ("!", "bad"),
    "red": ("✓", "good"),
    "weak red": ("~", "warn"),
    "green": ("✓", "good"),
    "already green": ("✗", "bad"),
    "not green": ("✗", "bad"),
    "verified": ("✓", "good"),
    "failed": ("✗", "bad"),
    "contradicted": ("≠", "bad"),
    "unverified": ("·", "quiet"),
    "stale": ("↻", "warn"),
    "manual": ("·", "quiet"),
    "not run": ("·", "quiet"),
    "waiting": ("·", "quiet"),
    "working": ("◐", "warn"),
    "done": ("✓", "good"),
}
SEVERITY_TONES = {"critical": "bad", "major": "warn", "minor": "quiet"}
DIFF_TONES = {"+": "good", "-": "bad", "@": "quiet"}
