"""One page that loads nothing and runs nothing."""

from pathlib import Path

from jinja2 import Environment, StrictUndefined

from workbench.contract.crossing_text import objections, paired_lines, tallies
from workbench.exports import TEXT_MARKER
from workbench.marks import DIFF_TONES, MARKS, SEVERITY_TONES
from workbench.reports.dossier import Dossier


def render(dossier: Dossier) -> str:
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    jinja.globals.update(
        objections=objections, tallies=tallies, paired_lines=paired_lines, diff_tones=DIFF_TONES
    )
    page = jinja.from_string(Path(__file__).with_name("page.html").read_text())
    return f"{TEXT_MARKER}\n{page.render(d=dossier, marks=MARKS, tones=SEVERITY_TONES)}"
