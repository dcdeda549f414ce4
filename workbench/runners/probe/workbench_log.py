"""The log that runners/probes.py reads."""

import json
import os

_VARIABLE = "WORKBENCH_ROLL"
_KEPT_AT_EACH_END = 2000
# Taken now, since tests patch these.
_open, _write, _close, _encode = (
    os.open,
    os.write,
    os.close,
    json.JSONEncoder(ensure_ascii=False).encode,
)


class Log:
    def __init__(self, runner: str) -> None:
        self.runner = runner
        self.path = os.environ.get(_VARIABLE, "")

    def keep_from_tests(self) -> None:
        """A runner that a test starts is no part of this run."""
        os.environ.pop(_VARIABLE, None)

    def add(self, status: str, place: str, name: str, title: "list[str]", failure: str) -> None:
        line = {"runner": self.runner, "status": status, "place": place, "name": name}
        if len(failure) > 2 * _KEPT_AT_EACH_END:
            failure = f"{failure[:_KEPT_AT_EACH_END]}\n…\n{failure[-_KEPT_AT_EACH_END:]}"
        text = _encode({**line, "title": title, "failure": failure})
        try:
            handle = _open(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        except OSError:
            return  # The check emptied the temporary folder. Its output is read instead.
        _write(handle, text.encode(errors="replace") + b"\n")
        _close(handle)
