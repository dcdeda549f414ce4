"""The line of stages across the top."""

import posixpath

from rich.text import Text

from workbench.text import shorten
from workbench.tui.drawing import fit, ink


def draw_rail(
    path: str, stages: list[tuple[str, str, str]], current: str, width: int
) -> tuple[Text, list[int]]:
    """The line, and the column at which each stage starts. A stage is a name, mark and tone."""
    labels = []
    for number, (name, mark, tone) in enumerate(stages, 1):
        style = "heading" if name.lower() == current else ""
        label = ink((f"{number} ", "quiet"), (name, style), (f" {mark}".rstrip(), tone))
        label.stylize("underline" if style else "", 2, 2 + len(name))
        labels.append(label)
    spare = width - sum(label.cell_len for label in labels)
    gap = " " * max(min(spare // 6, 3), 1)
    room = spare - len(gap) * len(labels)
    line = ink((shorten(posixpath.basename(path), room), "strong"), gap) if room >= 10 else Text()
    starts = []
    for label in labels:
        starts.append(line.cell_len)
        line.append_text(label).append(gap)
    return fit(line, width), starts
