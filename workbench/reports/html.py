"""One page that loads nothing and runs nothing."""

from pathlib import Path

from jinja2 import Environment, StrictUndefined

from workbench.exports import TEXT_MARKER
from workbench.marks import MARKS, SEVERITY_TONES
from workbench.reports.dossier import Dossier


def render(dossier: Dossier) -> str:
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    page = jinja.from_string(Path(__file__).with_name("page.html").read_text())
    return f"{TEXT_MARKER}\n{page.render(d=dossier, marks=MARKS, tones=SEVERITY_TONES)}"
