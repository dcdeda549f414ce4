"""Jobs that take time, kept off the thread that handles keys."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from workbench.failures import Failure, explain
from workbench.tui.interfaces import Messages, Threads

T = TypeVar("T")


class Tasks:
    """Jobs run one at a time, in the order given, and are finished before the process exits."""

    def __init__(self, threads: Threads, messages: Messages) -> None:
        self._threads = threads
        self._messages = messages
        self._executor = ThreadPoolExecutor(1)
        self._is_closed = False

    def submit(
        self,
        job: Callable[[], T],
        then: Callable[[T], object],
        failed: Callable[[Failure], object] | None = None,
    ) -> None:
        """`then` and `failed` run on the keys' thread. By default a failure goes to the footer."""

        def run() -> None:
            try:
                result = job()
            except Exception as error:
                self._call_back(partial(failed or self._show_failure, explain(error)))
            else:
                self._call_back(partial(then, result))

        self._executor.submit(run)

    def after_pending(self, then: Callable[[], object]) -> None:
        self.submit(lambda: None, lambda _: then())

    def close(self) -> None:
        """Pending jobs still run, but nothing is called back."""
        self._is_closed = True
        self._executor.shutdown(wait=False)

    def _call_back(self, callback: Callable[[], object]) -> None:
        def unless_closed() -> None:
            if not self._is_closed:
                callback()

        self._threads.from_thread(unless_closed)

    def _show_failure(self, failure: Failure) -> None:
        self._messages.show_message(failure.message, "bad")
