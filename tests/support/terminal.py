"""A real terminal: a tmux server of our own, on a socket of our own."""

import os
import shlex
import shutil
import subprocess
import tempfile

from tests.support.waiting import wait_for

HAS_TMUX = shutil.which("tmux") is not None


class Terminal:
    def __init__(self, command, cwd, width=140, height=40):
        self._folder = tempfile.mkdtemp(prefix="tmux")
        self.socket = f"{self._folder}/socket"
        size = ("-x", str(width), "-y", str(height))
        line = f"COLORTERM=truecolor exec {shlex.join(map(str, command))}"
        self.tmux(
            *("start-server", ";", "set", "-g", "remain-on-exit", "on", ";"),
            *("set", "-g", "status", "off", ";", "set", "-s", "escape-time", "0", ";"),
            *("new-session", "-d", *size, "-c", str(cwd), line),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.tmux("kill-server")
        shutil.rmtree(self._folder)

    def tmux(self, *args):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.socket, *args]
        return subprocess.run(command, capture_output=True, text=True).stdout

    @property
    def screen(self):
        return self.tmux("capture-pane", "-p")

    @property
    def pid(self):
        return int(self.tmux("display", "-p", "#{pane_pid}"))

    def press(self, *keys):
        self.tmux("send-keys", *keys)
        return self

    def type(self, text):
        return self.press("-l", text)

    def see(self, text, seconds=30):
        try:
            wait_for(lambda: text in self.screen, seconds)
        except AssertionError:
            raise AssertionError(f"never saw {text!r} in:\n{self.screen}") from None
        return self
