"""Run one long step in a process of its own, so that it can never hold up a screen.

Events come back pickled, on a pipe that carries nothing else. Whatever the worker prints goes to
a file, which is logged if it dies. Closing its stdin cancels it, so it also stops when the screen
is killed.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from workbench.failures import INTERRUPTED, Failure, explain, report_bug
from workbench.git.repository import Repository
from workbench.progress import Emit, Progress
from workbench.tui.subject import Subject

Step = Callable[..., object]
"""Called with the work, and with `emit` by name."""

_CANCELLED = Failure("Cancelled.", INTERRUPTED)
_MOST_QUEUED = 64
_MOST_BYTES_LOGGED = 100_000


class Ended(Struct):
    failure: Failure | None = None


Event = Progress | Ended


class Worker:
    def __init__(self, subject: Subject, step: Step) -> None:
        order = pickle.dumps((subject.plan, step))
        self._events: deque[Event] = deque()
        self._room = threading.Semaphore(_MOST_QUEUED)
        self._is_cancelled = False
        self._printed = tempfile.TemporaryFile()  # noqa: SIM115 (`_listen` closes it)
        reading, writing = os.pipe()
        self._pipe = os.fdopen(reading, "rb")
        program = f"from {__name__} import serve; serve({writing})"
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-X", "utf8", "-X", "faulthandler", "-c", program],
                bufsize=0,
                cwd=subject.repo.root,
                stdin=subprocess.PIPE,
                stdout=self._printed,
                stderr=self._printed,
                pass_fds=[writing],
                start_new_session=True,
            )
        finally:
            os.close(writing)
        assert self._process.stdin
        self._stdin = self._process.stdin
        # If it has died already, `_listen` says so.
        with contextlib.suppress(BrokenPipeError):
            self._stdin.write(order)
        threading.Thread(target=self._listen, daemon=True).start()

    def take(self) -> list[Event]:
        taken = [self._events.popleft() for _ in range(len(self._events))]
        if taken:
            self._room.release(len(taken))
        return taken

    def cancel(self) -> None:
        self._is_cancelled = True
        self._stdin.close()

    def _listen(self) -> None:
        with self._printed, self._process, self._pipe:
            while True:
                self._room.acquire()
                event = self._next_event()
                self._events.append(event)
                if isinstance(event, Ended):
                    return

    def _next_event(self) -> Event:
        try:
            event: Event = pickle.load(self._pipe)
        except (EOFError, pickle.UnpicklingError):
            return Ended(self._explain_death())
        except Exception as error:
            return Ended(explain(error))
        return event

    def _explain_death(self) -> Failure:
        # Should it be alive after all, either of these ends it.
        self._stdin.close()
        self._pipe.close()
        code = self._process.wait()
        # Cancelling can cut an event in half.
        if self._is_cancelled:
            return _CANCELLED
        size = self._printed.seek(0, os.SEEK_END)
        self._printed.seek(max(size - _MOST_BYTES_LOGGED, 0))
        printed = self._printed.read().decode(errors="replace")
        how = f"signal {-code}" if code < 0 else f"exit code {code}"
        summary = f"the step stopped unexpectedly, with {how}"
        return report_bug(summary, f"{summary}. It printed:\n\n{printed}")


def serve(pipe_descriptor: int) -> None:
    """The worker's side."""
    os.set_inheritable(pipe_descriptor, False)
    pipe = os.fdopen(pipe_descriptor, "wb")
    one_writer = threading.Lock()

    def emit(event: Event) -> None:
        with one_writer:
            pipe.write(pickle.dumps(event))
            pipe.flush()

    failure = None
    try:
        _run_step(emit)
    except KeyboardInterrupt:
        failure = _CANCELLED
    except BaseException as error:
        failure = explain(error)
    emit(Ended(failure))


def _run_step(emit: Emit) -> None:
    plan, step = pickle.load(sys.stdin.buffer)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=_interrupt_when_stdin_closes, daemon=True).start()
        step(Subject(Repository(Path.cwd()), plan).open(), emit=emit)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _interrupt_when_stdin_closes() -> None:
    os.read(0, 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
