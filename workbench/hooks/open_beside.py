"""Open the screen somewhere beside the agent, which has the terminal that we were started in."""

import os
import shlex
import subprocess
import sys
from pathlib import Path


def open_beside(root: Path, plan: str) -> bool:
    cwd = str(root)
    # A new pane gets the multiplexer's environment, and the checks need the agent's programs.
    screen = ["env", f"PATH={os.environ.get('PATH', os.defpath)}"]
    screen += [sys.executable, "-P", "-m", "workbench", "open", str(root / plan)]
    launchers = {
        "TMUX": [
            "tmux",
            "new-window",
            "-n",
            "workbench",
            f"cd {shlex.quote(cwd)} && exec {shlex.join(screen)}",
        ],
        "ZELLIJ": ["zellij", "run", "--close-on-exit", "--cwd", cwd, "--", *screen],
        "KITTY_WINDOW_ID": ["kitty", "@", "launch", "--cwd", cwd, *screen],
        "WEZTERM_PANE": ["wezterm", "cli", "split-pane", "--right", "--cwd", cwd, "--", *screen],
    }
    usable = [command for variable, command in launchers.items() if os.environ.get(variable)]
    return any(_starts(command) for command in usable)


def _starts(command: list[str]) -> bool:
    quiet = subprocess.DEVNULL
    try:
        done = subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0
