"""What the crossed runs showed of one criterion, for the formats that hold only plain text."""

from workbench.contract.crossing_text import objection_lines, tally_lines, without_tones
from workbench.domain.crossing import Crossing
from workbench.reports.dossier import Row
from workbench.store.baselines import AcceptedTests

_AS_A_DIFF = 0
"""No two columns fit this width. They would need a fixed-width font, which a viewer may not use."""
_MOST_NAMES = 1000


def objections_to(row: Row, crossings: dict[str, Crossing]) -> str:
    return without_tones(objection_lines(_only(row, crossings), _AS_A_DIFF))


def tallies_of(row: Row, crossings: dict[str, Crossing]) -> str:
    return without_tones(tally_lines(_only(row, crossings), _MOST_NAMES))


def acceptance_of(row: Row, accepted: AcceptedTests) -> str:
    """Empty if it did not concern this criterion."""
    if row.id not in accepted.crossings:
        return ""
    heading = f"{row.id} was accepted by {accepted.by}: {accepted.reason}"
    crossings = accepted.crossings
    return paragraphs(heading, objections_to(row, crossings), tallies_of(row, crossings))


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)


def _only(row: Row, crossings: dict[str, Crossing]) -> dict[str, Crossing]:
    return {row.id: crossings[row.id]} if row.id in crossings else {}
