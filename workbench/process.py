"""Run a program in its own process group, with a time limit and bounded output."""

import contextlib
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from threading import Event, current_thread, main_thread
from typing import IO

from msgspec import Struct

from workbench.orphans import killed_with_us

KEPT_HEAD = 1 << 20
KEPT_TAIL = 3 << 20
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_POLL_SECONDS = 0.05
_FIRST_PAUSE_AFTER_OUTPUT = 0.00002
_GRACE_SECONDS = 0.5
_CHUNK_BYTES = 1 << 16


class Finished(Struct):
    exit: int | None
    """None when the program was stopped before it finished."""
    output: str
    seconds: float


class _KeptOutput:
    """The start and the end of a stream of any length."""

    def __init__(self) -> None:
        self.head = bytearray()
        self.tail = bytearray()
        self.dropped = 0

    def add(self, chunk: bytes) -> None:
        if len(self.head) < KEPT_HEAD:
            self.head += chunk
            return
        self.tail += chunk
        excess = len(self.tail) - KEPT_TAIL
        if excess > 0:
            del self.tail[:excess]
            self.dropped += excess

    def text(self) -> str:
        gap = b""
        if self.dropped:
            gap = f"\n[{self.dropped:,} bytes left out]\n".encode()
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
    kept = _KeptOutput()
    process = None

    def may_go_on() -> bool:
        return time.monotonic() - started < timeout and not (stop and stop.is_set())

    try:
        with _interrupts_deferred():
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
        with killed_with_us(process.pid):
            for chunk in _output_until_exit(process, process.stdout, may_go_on):
                kept.add(chunk)
                if on_output:
                    on_output(chunk)
        code = process.returncode
    finally:
        if process and process.returncode is None:
            _end(process)
        if process and process.stdout:
            process.stdout.close()
    return Finished(code, kept.text(), time.monotonic() - started)


@contextlib.contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """An interrupt inside Popen would leave the program running, with nobody to end it."""
    if current_thread() is not main_thread():
        yield
        return
    interrupting = [n for n in _STOP_SIGNALS if signal.getsignal(n) is signal.default_int_handler]
    received = []
    for number in interrupting:
        signal.signal(number, lambda number, _: received.append(number))
    try:
        yield
    finally:
        for number in interrupting:
            signal.signal(number, signal.default_int_handler)
    if received:
        raise KeyboardInterrupt


def _output_until_exit(
    process: subprocess.Popen[bytes], pipe: IO[bytes], may_go_on: Callable[[], bool]
) -> Iterator[bytes]:
    watched = [pipe]
    pause = _POLL_SECONDS
    exited = False
    while may_go_on():
        if not exited and process.poll() is not None:
            exited = True
            # A child left behind would hold the pipe open for ever.
            _signal_group(process, signal.SIGKILL)
        if exited and not watched:
            return
        readable, _, _ = select.select(watched, [], [], pause)
        if readable:
            chunk = pipe.read(_CHUNK_BYTES)
            if chunk:
                yield chunk
            else:
                # The exit nearly always follows the end of the output within microseconds.
                watched = []
                pause = _FIRST_PAUSE_AFTER_OUTPUT
        elif exited:
            return
        else:
            pause = min(pause * 2, _POLL_SECONDS)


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
