"""Run one long step in a process of its own, so that it can never hold up a screen.

Events come back pickled, on a pipe that only the two processes share. Closing the worker's
stdin cancels it, so it also stops when the screen is killed.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from workbench.errors import WorkbenchError
from workbench.git.repository import Repository
from workbench.progress import Progress
from workbench.store.ledger import PlanLedger
from workbench.work.model import open_planned

Step = Callable[..., object]
"""Called with a workspace, and with `emit` by name."""

_MOST_QUEUED = 64


class Ended(Struct):
    error: str = ""


class Worker:
    def __init__(self, root: Path, plan: str, step: Step) -> None:
        self.events: deque[Progress | Ended] = deque()
        self._room = threading.Semaphore(_MOST_QUEUED)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", "-c", f"from {__name__} import serve; serve()"],
            cwd=root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert self._process.stdin
        self._orders = self._process.stdin
        pickle.dump((plan, step), self._orders)
        self._orders.flush()
        threading.Thread(target=self._listen, daemon=True).start()

    def take(self) -> list[Progress | Ended]:
        taken = [self.events.popleft() for _ in range(len(self.events))]
        if taken:
            self._room.release(len(taken))
        return taken

    def cancel(self) -> None:
        self._orders.close()

    def _listen(self) -> None:
        assert self._process.stdout
        event = None
        with self._process:
            while not isinstance(event, Ended):
                self._room.acquire()
                try:
                    event = pickle.load(self._process.stdout)
                except (EOFError, pickle.UnpicklingError):
                    event = Ended("The step stopped unexpectedly. Run it from the command line.")
                self.events.append(event)


def serve() -> None:
    plan, step = pickle.load(sys.stdin.buffer)
    one_writer = threading.Lock()

    def emit(event: Progress | Ended) -> None:
        with one_writer:
            sys.stdout.buffer.write(pickle.dumps(event))
            sys.stdout.buffer.flush()

    def watch_for_cancel() -> None:
        os.read(0, 1)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    ended = Ended()
    try:
        threading.Thread(target=watch_for_cancel, daemon=True).start()
        step(open_planned(PlanLedger(Repository(Path.cwd()), plan)), emit=emit)
    except KeyboardInterrupt:
        ended.error = "Cancelled."
    except (WorkbenchError, OSError) as error:
        ended.error = str(error)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    emit(ended)
