"""Plays the demo's story on the screen, one key a step. Every other key works as usual."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from rich.text import Text

from workbench.demo.story import EPILOGUE, PAIRS, STORY
from workbench.review.bundle import Options
from workbench.review.round import review
from workbench.tui.access import WorkAccess
from workbench.tui.drawing import Piece, styled
from workbench.tui.interfaces import Application
from workbench.tui.names import ViewName
from workbench.tui.steps import StepRunner
from workbench.tui.tasks import Tasks
from workbench.work.model import Work


class DemoHost(Protocol):
    tasks: Tasks
    access: WorkAccess
    steps: StepRunner

    @property
    def application(self) -> Application: ...

    @property
    def is_active(self) -> bool: ...

    def show(self, name: ViewName) -> None: ...

    def perform(self, action: str) -> None: ...

    def after_delay(self, seconds: float, callback: Callable[[], object]) -> None: ...


class DemoGuide:
    def __init__(self, host: DemoHost) -> None:
        self._host = host
        self._played = 0
        self._is_starting = False

    def guidance(self) -> list[Text]:
        if self._played == len(STORY):
            pairs = styled(" " * 6, PAIRS, self._press("label"))
            return [styled(("Demo  ", "keyword"), EPILOGUE), pairs]
        progress = (f"Demo {self._played + 1}/{len(STORY)}  ", "keyword")
        return [styled(progress, STORY[self._played].narration, self._press("demo"))]

    def _press(self, action: str) -> Piece:
        return f"  press {self._host.application.keymap.key_for(action)}", "accent"

    def do_demo(self) -> None:
        if self._played < len(STORY) and not self._is_starting:
            self._is_starting = True
            self._queue_start()

    def _queue_start(self) -> None:
        self._host.tasks.after_pending(self._start_when_idle)

    def _start_when_idle(self) -> None:
        """The key may come before the last step has ended, and must not be lost."""
        host = self._host
        if host.steps.running or not host.is_active:
            host.after_delay(0.1, self._queue_start)
        else:
            host.access.apply(self._edit_project)
            host.tasks.after_pending(self._run_command)

    def _edit_project(self, work: Work) -> None:
        edit = STORY[self._played].edit
        if edit:
            edit(work.repo.root)

    def _run_command(self) -> None:
        host = self._host
        command = STORY[self._played].command
        self._played += 1
        self._is_starting = False
        match command:
            case "assess":
                host.show(ViewName.ASSESS)
            case "verify":
                host.show(ViewName.ASSESS)
                host.perform("run")
            case "review":
                host.show(ViewName.REVIEW)
                host.steps.run(ViewName.REVIEW, partial(review, options=Options()))
            case _:
                host.show(ViewName(command))
                host.perform("run")
