"""Start a long step once its commands are approved, and follow it to its end."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from textual.timer import Timer

from workbench.errors import Refused
from workbench.store.approvals import approve, unapproved
from workbench.text import counted
from workbench.tui.access import WorkAccess
from workbench.tui.content.base import Paragraph
from workbench.tui.dialogs import confirm
from workbench.tui.interfaces import Dialogs, Messages
from workbench.tui.names import ViewName
from workbench.tui.running import RunningStep
from workbench.tui.subject import Subject, require_plan
from workbench.tui.tasks import Tasks
from workbench.tui.worker import Step, Worker
from workbench.work.model import PlannedWork, Work

_TICK_SECONDS = 0.1
_CHARACTERS_IN_A_PARAGRAPH = 4000


class StepHost(Messages, Protocol):
    subject: Subject
    tasks: Tasks
    access: WorkAccess

    def step_advanced(self, view: ViewName) -> None: ...

    def draw_footer(self) -> None: ...

    def set_interval(
        self, interval: float, callback: Callable[[], None], *, pause: bool
    ) -> Timer: ...


class StepRunner:
    def __init__(self, host: StepHost, dialogs: Dialogs) -> None:
        self.running: dict[ViewName, RunningStep] = {}
        """By the view that shows each."""
        self._host = host
        self._dialogs = dialogs
        self._ticker = host.set_interval(_TICK_SECONDS, self._tick, pause=True)

    def run(
        self,
        view: ViewName,
        step: Step,
        commands: Callable[[PlannedWork], list[str]] | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        """`commands` lists what the step would run. `then` is called if it succeeds."""
        if self._is_busy(view):
            raise Refused("The last step is still running.")

        def new_commands(work: Work) -> list[str]:
            if commands is None:
                return []
            return unapproved(work.repo, commands(require_plan(work)))

        start = partial(self._start, view, step, then)
        self._host.access.query(new_commands, lambda new: self._once_approved(new, start))

    def cancel(self, view: ViewName) -> None:
        """This view's step if it has one, or else the latest."""
        if self.running:
            latest = list(self.running.values())[-1]
            self.running.get(view, latest).worker.cancel()

    def cancel_all(self) -> None:
        for running in self.running.values():
            running.worker.cancel()

    def _is_busy(self, view: ViewName) -> bool:
        """One review may run beside one run of the checks."""
        if view is ViewName.REVIEW:
            return ViewName.REVIEW in self.running
        return any(name is not ViewName.REVIEW for name in self.running)

    def _once_approved(self, commands: list[str], start: Callable[[], None]) -> None:
        def approve_and_start() -> None:
            job = partial(approve, self._host.subject.repo, commands)
            self._host.tasks.submit(job, lambda _: start())

        if not commands:
            start()
            return
        question = f"Run {counted(len(commands), 'new command')} as you?"
        details = [row for command in commands for row in _shown_whole(command)]
        confirm(self._dialogs, question, details, approve_and_start)

    def _start(self, view: ViewName, step: Step, then: Callable[[], object] | None) -> None:
        if self._is_busy(view):
            return
        self.running[view] = RunningStep(view, Worker(self._host.subject, step), then)
        self._ticker.resume()
        self._host.step_advanced(view)

    def _tick(self) -> None:
        for running in list(self.running.values()):
            if running.has_ended:
                continue
            if running.advance():
                self._host.step_advanced(running.view)
            if running.has_ended:
                # Its live output stays on screen until what it recorded has been loaded.
                self._host.access.reload()
                self._host.tasks.after_pending(partial(self._finish, running))
        self._host.draw_footer()

    def _finish(self, running: RunningStep) -> None:
        del self.running[running.view]
        if not self.running:
            self._ticker.pause()
        self._host.step_advanced(running.view)
        self._host.draw_footer()
        if running.failure:
            self._host.show_message(running.failure.message, "bad")
            return
        if running.notices:
            self._host.show_message(" ".join(running.notices[-2:]), "quiet")
        if running.then:
            running.then()


def _shown_whole(command: str) -> list[Paragraph]:
    """A pane cuts a very long paragraph short, and what is cut off could be anything."""
    rows: list[Paragraph] = []
    for number, line in enumerate(command.split("\n")):
        for start in range(0, len(line), _CHARACTERS_IN_A_PARAGRAPH):
            prompt = "  " if number or start else "$ "
            rows.append((prompt + line[start : start + _CHARACTERS_IN_A_PARAGRAPH], "code"))
    return rows
