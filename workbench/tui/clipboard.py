"""Copy the feedback by every route there is: which one reaches the person cannot be known."""

import contextlib
import os
import shutil
import subprocess
from typing import NamedTuple

from workbench.exports import TEXT_MARKER
from workbench.review.feedback import feedback_items, feedback_page
from workbench.text import printable
from workbench.work.model import Work

# Each program, by the environment variable without which it is of no use.
_PROGRAMS = {
    "TMUX": ["tmux", "load-buffer", "-w", "-"],
    "WAYLAND_DISPLAY": ["wl-copy"],
    "DISPLAY": ["xclip", "-selection", "clipboard"],
    "HOME": ["pbcopy"],
}


class Copied(NamedTuple):
    text: str
    items: int


def copy_feedback(work: Work) -> Copied | None:
    """The app also sends OSC 52, which crosses SSH but which tmux and some terminals drop."""
    items = feedback_items(work)
    if not items:
        return None
    text = printable(f"{TEXT_MARKER}\n{feedback_page(work, items)}\n")
    for variable, command in _PROGRAMS.items():
        if os.environ.get(variable) and shutil.which(command[0]):
            with contextlib.suppress(subprocess.TimeoutExpired):
                quiet = subprocess.DEVNULL
                subprocess.run(command, input=text.encode(), stdout=quiet, stderr=quiet, timeout=2)
    return Copied(text, len(items))
