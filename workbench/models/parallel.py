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
    inbox: queue.SimpleQueue[ReviewerProgress | Done[T] | BaseException] = queue.SimpleQueue()
    slots = threading.Semaphore(config.concurrency)
    cached: dict[str, threading.Event] = {}

    def work(job: Job[T], leads: bool, ready: threading.Event) -> None:
        if not leads:
            ready.wait()
        with slots:
            started = time.monotonic()

            def tell(activity: str) -> None:
                seconds, used = time.monotonic() - started, session.usage
                inbox.put(
                    ReviewerProgress(
                        job.name, "working", activity, seconds, used.tokens, used.dollars
                    )
                )

            session = Session(budget, config, tell, ready.set)
            done: Done[T] = Done(job.name, session, 0)
            try:
                tell("starting")
                done.result = job.run(session)
            except WorkbenchError as error:
                done.error = redact(str(error))
            except Exception as bug:
                inbox.put(bug)
            done.seconds = round(time.monotonic() - started, 2)
            ready.set()
            inbox.put(done)

    threads = []
    for job in jobs:
        emit(ReviewerProgress(job.name, "waiting"))
        key = job.prefix or job.name
        arguments = (job, key not in cached, cached.setdefault(key, threading.Event()))
        # A daemon, so that Ctrl-C need not wait for a server that has gone quiet.
        threads.append(threading.Thread(target=work, args=arguments, daemon=True))
    left = len(jobs)
    try:
        for thread in threads:
            thread.start()
        while left:
            message = inbox.get()
            if isinstance(message, BaseException):
                raise message
            if isinstance(message, Done):
                left -= 1
                yield message
                used = message.session.usage
                emit(
                    ReviewerProgress(
                        message.name,
                        "failed" if message.error else "done",
                        message.error,
                        message.seconds,
                        used.tokens,
                        used.dollars,
                    )
                )
            else:
                emit(message)
    finally:
        if left:
            budget.stop.set()
            # Long enough for a back end that runs a program to end it.
            deadline = time.monotonic() + 0.8
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(max(deadline - time.monotonic(), 0))
