"""What the crossed runs showed, as Markdown. It states facts and no verdict, as reviewers read it.

Foreign text stands only in code spans and fences.
"""

import re

from workbench.contract.crossing_text import Objection, diff_lines
from workbench.markdown import as_code
from workbench.text import counted, listed, printable, shorten, squeeze

_LONGEST_NAME = 200
_MOST_SUBJECTS = 5


def objection_sections(objections: list[Objection], level: int, room: int) -> list[str]:
    """About `room` characters in all. One that does not fit keeps its heading, while those do."""
    sections = []
    for number, objection in enumerate(objections):
        if room <= 0:
            sections.append(f"Left out for length: {counted(len(objections) - number, 'other')}.")
            break
        subjects = names_as_code(objection.subjects, _MOST_SUBJECTS)
        heading = f"{'#' * level} {subjects} {objection.what_happened}"
        section = "\n\n".join([heading, *_evidence(objection)])
        if len(section) > max(room, len(heading)):
            section = f"{heading}\n\nThe details are left out for length."
        sections.append(section)
        room -= len(section)
    return sections


def _evidence(objection: Objection) -> list[str]:
    blocks = []
    for excerpt in objection.excerpts:
        diff = "\n".join(" ".join(line).rstrip() for line in diff_lines(excerpt))
        blocks += [f"{_code(excerpt.path)}, before (-) and now (+):", fenced(diff, "diff")]
    if objection.failure:
        blocks += [f"{objection.failure_label}:", fenced(printable(objection.failure))]
    return blocks


def names_as_code(names: list[str], most: int) -> str:
    return listed(map(_code, names), most)


def _code(name: str) -> str:
    return as_code(shorten(printable(squeeze(name)), _LONGEST_NAME))


def fenced(text: str, language: str = "") -> str:
    """The fence is longer than any run of backticks in the text."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}{language}\n{text}\n{fence}"
