"""The line of stages across the top."""

import posixpath

from rich.text import Text

from workbench.text import shorten
from workbench.tui.drawing import fit, ink


def _label(number: str, name: str, mark: str, tone: str, current: str) -> Text:
    title = ink((name, "heading" if name.lower() == current else ""))
    title.stylize("underline" if name.lower() == current else "")
    return ink((number, "quiet"), title, (f" {mark}".rstrip(), tone))


def draw_rail(
    path: str, stages: list[tuple[str, str, str]], current: str, width: int
) -> tuple[Text, list[int]]:
    """The line, and the column at which each stage starts. A stage is a name, mark and tone."""
    for after_number in (" ", ""):
        labels = [_label(f"{n}{after_number}", *each, current) for n, each in enumerate(stages, 1)]
        spare = width - sum(label.cell_len for label in labels)
        if len(gap := " " * max(min(spare // (len(labels) - 1), 3), 1)) > 1:
            break
    room = spare - len(gap) * len(labels)
    line = ink((shorten(posixpath.basename(path), room), "strong"), gap) if room >= 10 else Text()
    starts = []
    for label in labels:
        starts.append(line.cell_len)
        line.append_text(label).append(gap)
    line.rstrip()
    return fit(line, width), starts
