"""Run several conversations at once, and hear from them on the caller's thread."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from msgspec import Struct

from workbench.errors import WorkbenchError
from workbench.models.protocol import Budget, Session
from workbench.progress import Emit, ReviewerProgress
from workbench.store.config import UserConfig
from workbench.store.secrets import redact

T = TypeVar("T")

_SECONDS_TO_STOP = 0.8
"""Long enough for a back end that runs a program to end it."""


class Job(Struct, Generic[T]):
    name: str
    run: Callable[[Session], T]
    prefix: str = ""
    """Jobs with the same prefix wait for the first to cache it: at once, they would all miss."""


class Done(Struct, Generic[T]):
    name: str
    session: Session
    seconds: float
    result: T | None = None
    error: str = ""


def run_jobs(
    jobs: list[Job[T]], budget: Budget, config: UserConfig, emit: Emit
) -> Iterator[Done[T]]:
    workers: _Workers[T] = _Workers(budget, config)
    for job in jobs:
        emit(ReviewerProgress(job.name, "waiting"))
    unfinished = len(jobs)
    try:
        for job in jobs:
            workers.start(job)
        while unfinished:
            message = workers.inbox.get()
            if isinstance(message, BaseException):
                raise message
            if isinstance(message, Done):
                unfinished -= 1
                yield message
                emit(_last_progress(message))
            else:
                emit(message)
    finally:
        if unfinished:
            workers.stop()


def _last_progress(done: Done[T]) -> ReviewerProgress:
    used = done.session.usage
    return ReviewerProgress(
        reviewer=done.name,
        state="failed" if done.error else "done",
        activity=done.error,
        seconds=done.seconds,
        tokens=used.tokens,
        dollars=used.dollars,
    )


class _Workers(Generic[T]):
    """A thread for each job. They report only through the inbox."""

    def __init__(self, budget: Budget, config: UserConfig) -> None:
        self.inbox: queue.SimpleQueue[ReviewerProgress | Done[T] | BaseException]
        self.inbox = queue.SimpleQueue()
        self._budget = budget
        self._config = config
        self._slots = threading.Semaphore(config.concurrency)
        self._cached_by_prefix: dict[str, threading.Event] = {}
        self._threads: list[threading.Thread] = []

    def start(self, job: Job[T]) -> None:
        prefix = job.prefix or job.name
        is_first = prefix not in self._cached_by_prefix
        cached = self._cached_by_prefix.setdefault(prefix, threading.Event())

        def wait_and_run() -> None:
            if not is_first:
                cached.wait()
            with self._slots:
                self._run(job, cached)

        # A daemon, so that Ctrl-C need not wait for a server that has gone quiet.
        thread = threading.Thread(target=wait_and_run, daemon=True)
        self._threads.append(thread)
        thread.start()

    def stop(self) -> None:
        self._budget.stop.set()
        deadline = time.monotonic() + _SECONDS_TO_STOP
        for thread in self._threads:
            if thread.is_alive():
                thread.join(max(deadline - time.monotonic(), 0))

    def _run(self, job: Job[T], cached: threading.Event) -> None:
        started = time.monotonic()

        def tell(activity: str) -> None:
            seconds = time.monotonic() - started
            used = session.usage
            self.inbox.put(
                ReviewerProgress(job.name, "working", activity, seconds, used.tokens, used.dollars)
            )

        session = Session(self._budget, self._config, tell, cached.set)
        done: Done[T] = Done(job.name, session, 0)
        try:
            tell("starting")
            done.result = job.run(session)
        except WorkbenchError as error:
            done.error = redact(str(error))
        except Exception as bug:
            self.inbox.put(bug)
        done.seconds = round(time.monotonic() - started, 2)
        cached.set()  # Even after a failure, or the jobs that wait would never start.
        self.inbox.put(done)
