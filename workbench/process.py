"""Run a program in its own process group, with a time limit and bounded output."""

import contextlib
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from threading import Event
from typing import IO

from msgspec import Struct

KEPT_HEAD = 1 << 20
KEPT_TAIL = 3 << 20
_POLL_SECONDS = 0.05
_GRACE_SECONDS = 0.5


class Finished(Struct):
    exit: int | None
    """None when the program was stopped before it finished."""
    output: str
    seconds: float


class _Ends:
    """The start and the end of a stream of any length."""

    def __init__(self) -> None:
        self.head = bytearray()
        self.tail = bytearray()
        self.dropped = 0

    def add(self, chunk: bytes) -> None:
        (self.head if len(self.head) < KEPT_HEAD else self.tail).extend(chunk)
        if (excess := len(self.tail) - KEPT_TAIL) > 0:
            del self.tail[:excess]
            self.dropped += excess

    def text(self) -> str:
        gap = f"\n[{self.dropped:,} bytes left out]\n".encode() if self.dropped else b""
        return (self.head + gap + self.tail).decode(errors="replace")


def run_process(
    argv: Sequence[str],
    cwd: Path,
    timeout: float,
    *,
    env: Mapping[str, str] | None = None,
    stdin: IO[bytes] | None = None,
    stop: Event | None = None,
    on_output: Callable[[bytes], None] | None = None,
) -> Finished:
    """However this returns or raises, nothing in the program's process group is left running."""
    started = time.monotonic()
    kept = _Ends()
    process = subprocess.Popen(
        argv,
        cwd=cwd,
        env=env,
        bufsize=0,
        stdin=stdin or subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    assert process.stdout is not None
    watched = [process.stdout]
    pause = _POLL_SECONDS
    code = None
    try:
        while time.monotonic() - started < timeout and not (stop and stop.is_set()):
            if code is None and (code := process.poll()) is not None:
                # A child left behind would hold the pipe open for ever.
                _signal_group(process, signal.SIGKILL)
            if code is not None and not watched:
                break
            if not select.select(watched, [], [], pause)[0]:
                if code is not None:
                    break
                pause = min(pause * 2, _POLL_SECONDS)
            elif chunk := process.stdout.read(1 << 16):
                kept.add(chunk)
                if on_output:
                    on_output(chunk)
            else:
                # The exit nearly always follows the end of the output within microseconds.
                watched, pause = [], 0.00002
    finally:
        if code is None:
            _end(process)
        process.stdout.close()
    return Finished(code, kept.text(), time.monotonic() - started)


def _end(process: subprocess.Popen[bytes]) -> None:
    try:
        _signal_group(process, signal.SIGTERM)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE_SECONDS)
    finally:
        _signal_group(process, signal.SIGKILL)
        process.wait()


def _signal_group(process: subprocess.Popen[bytes], number: int) -> None:
    # macOS answers EPERM for a group that holds only zombies.
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)
