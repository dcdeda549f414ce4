"""Reading and changing the work in the background, and loading it again afterwards."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from workbench.failures import Failure
from workbench.store.ledger import Ledger
from workbench.tui.interfaces import Messages
from workbench.tui.subject import Subject
from workbench.tui.tasks import Tasks
from workbench.tui.view_model import ViewModel
from workbench.work.model import Work

T = TypeVar("T")
Edit = Callable[[Work], object]
LedgerEdit = Callable[[Ledger], object]


class LoadListener(Messages, Protocol):
    def model_loaded(self, model: ViewModel) -> None: ...

    def load_failed(self, failure: Failure) -> None: ...


class WorkAccess:
    """Each job gets the work as it is when that job's turn comes."""

    def __init__(self, subject: Subject, tasks: Tasks, listener: LoadListener) -> None:
        self._subject = subject
        self._tasks = tasks
        self._listener = listener
        self._is_reload_queued = False

    def query(self, job: Callable[[Work], T], then: Callable[[T], object]) -> None:
        self._tasks.submit(lambda: job(self._subject.open()), then)

    def apply(
        self, edit: Edit, message: str = "", then: Callable[[], object] | None = None
    ) -> None:
        """Reloads afterwards. `message` and `then` are for when the edit has succeeded."""
        self._edit(lambda: edit(self._subject.open()), message, then)

    def apply_to_ledger(self, edit: LedgerEdit, message: str, then: Callable[[], object]) -> None:
        """For what must be saved whatever state the other files are in."""
        self._edit(lambda: edit(self._subject.open_ledger()), message, then)

    def _edit(
        self, job: Callable[[], object], message: str, then: Callable[[], object] | None
    ) -> None:
        def applied(_: object) -> None:
            if message:
                self._listener.show_message(f"{message}.")
            if then:
                then()

        self._tasks.submit(job, applied)
        # A reload that is queued already would run before the edit.
        self._queue_reload()

    def reload(self) -> None:
        if not self._is_reload_queued:
            self._queue_reload()

    def _queue_reload(self) -> None:
        self._is_reload_queued = True
        self._tasks.submit(self._load, self._listener.model_loaded, self._listener.load_failed)

    def _load(self) -> ViewModel:
        self._is_reload_queued = False
        return ViewModel(self._subject.open())
