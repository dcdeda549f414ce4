"""Copy text by every route there is: which one reaches the person cannot be known from here."""

import contextlib
import os
import shutil
import subprocess

_PROGRAMS = {
    "TMUX": ["tmux", "load-buffer", "-w", "-"],
    "WAYLAND_DISPLAY": ["wl-copy"],
    "DISPLAY": ["xclip", "-selection", "clipboard"],
    "HOME": ["pbcopy"],
}


def copy_with_programs(text: str) -> None:
    """The app also sends OSC 52, which crosses SSH but which tmux and some terminals drop."""
    for variable, command in _PROGRAMS.items():
        if os.environ.get(variable) and shutil.which(command[0]):
            with contextlib.suppress(subprocess.TimeoutExpired):
                quiet = subprocess.DEVNULL
                subprocess.run(command, input=text.encode(), stdout=quiet, stderr=quiet, timeout=2)
