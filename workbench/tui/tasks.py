"""Everything that takes time, kept off the thread that handles keys."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from workbench.errors import Refused, WorkbenchError
from workbench.git.repository import Repository
from workbench.store.approvals import approve, unapproved
from workbench.store.ledger import PlanLedger
from workbench.text import counted
from workbench.tui.dialogs import Confirm
from workbench.tui.running import Running
from workbench.tui.view_model import Scene
from workbench.tui.worker import Step, Worker
from workbench.work.model import PlannedWork, open_planned

if TYPE_CHECKING:
    from workbench.tui.plan_screen import PlanScreen

T = TypeVar("T")
Deed = Callable[[PlannedWork], object]
_TICK_SECONDS = 0.1


class Desk:
    """Deeds run in the order given, each on a fresh workspace, and are finished before we exit."""

    def __init__(self, screen: "PlanScreen") -> None:
        self.screen = screen
        self.running: dict[str, Running] = {}
        """By the view that shows each. A review may run beside the checks."""
        self._deeds = ThreadPoolExecutor(1)
        self._undoing: list[tuple[str, Deed]] = []
        self._reload_queued = False
        self._ticker = screen.set_interval(_TICK_SECONDS, self._tick, pause=True)

    def later(
        self,
        work: Callable[[], T],
        then: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        complain = failed or (lambda message: self.screen.tell(message, "bad"))

        def run() -> None:
            try:
                result = work()
            except (WorkbenchError, OSError) as error:
                self._on_screen(complain, str(error))
            except Exception as bug:
                self._on_screen(complain, f"A bug in the workbench: {bug!r}")
            else:
                self._on_screen(then, result)

        self._deeds.submit(run)

    def after_deeds(self, then: Callable[[], object]) -> None:
        self.later(lambda: None, lambda _: then())

    def _on_screen(self, callback: Callable[..., object], *arguments: object) -> None:
        self.screen.shell.from_thread(lambda: self.screen.is_attached and callback(*arguments))

    def read(self, question: Callable[[PlannedWork], T], then: Callable[[T], object]) -> None:
        self.later(lambda: question(open_planned(PlanLedger(self._repo(), self.screen.path))), then)

    def _repo(self) -> Repository:
        """A repository remembers its branch and HEAD, which may have moved."""
        return Repository(self.screen.repo.root)

    def reload(self) -> None:
        def load() -> Scene:
            self._reload_queued = False
            return Scene(self._repo(), self.screen.path)

        if not self._reload_queued:
            self._reload_queued = True
            self.later(load, self.screen.set_scene, self.screen.set_trouble)

    def do(self, deed: Deed, message: str = "", undo: Deed | None = None) -> None:
        def done(_: object) -> None:
            if undo:
                self._undoing.append((message, undo))
            if message:
                key = self.screen.shell.keymap.key_for("undo")
                self.screen.tell(f"{message}." + f" {key} undoes it." * bool(undo))

        self.read(deed, done)
        self._reload_queued = False
        self.reload()

    def can_undo(self, message: str, undo: Deed) -> None:
        self._undoing.append((message, undo))

    def undo(self) -> None:
        def undo_latest() -> None:
            if not self._undoing:
                self.screen.tell("There is nothing to undo.", "warn")
                return
            message, deed = self._undoing.pop()
            self.do(deed, f"Undone: {message}")

        self.after_deeds(undo_latest)

    def run(
        self,
        stage: str,
        step: Step,
        commands: Callable[[PlannedWork], list[str]] = lambda _: [],
        then: Callable[[], object] | None = None,
    ) -> None:
        """Start a step, once the person has seen and approved any command that is new."""

        def is_free() -> bool:
            return not any((name == "review") == (stage == "review") for name in self.running)

        if not is_free():
            raise Refused("The last step is still running.")

        def start() -> None:
            if is_free():
                worker = Worker(self.screen.repo.root, self.screen.path, step)
                self.running[stage] = Running(stage, worker, then)
                self._ticker.resume()
                self.screen.step_advanced(stage)

        def ask(pending: list[str]) -> None:
            def answered(agreed: bool) -> None:
                if agreed:
                    self.later(lambda: approve(self.screen.repo, pending), lambda _: start())

            if not pending:
                start()
                return
            question = f"Run {counted(len(pending), 'new command')} as you?"
            # A long command is shown whole: what is cut off could be anything.
            rows = [
                (("  " if at or number else "$ ") + line[at : at + 4000], "code")
                for each in pending
                for number, line in enumerate(each.split("\n"))
                for at in range(0, len(line), 4000)
            ]
            self.screen.shell.open_dialog(Confirm(question, list(rows)), answered)

        self.read(lambda work: unapproved(work.repo, commands(work)), ask)

    def _tick(self) -> None:
        for running in [each for each in self.running.values() if not each.ended]:
            if running.advance():
                self.screen.step_advanced(running.stage)
            if running.ended:
                self.reload()
                self.after_deeds(partial(self._finish, running))
        self.screen.draw_footer()

    def _finish(self, running: Running) -> None:
        del self.running[running.stage]
        if not self.running:
            self._ticker.pause()
        self.screen.step_advanced(running.stage)
        self.screen.draw_footer()
        if error := running.ended and running.ended.error:
            self.screen.tell(error, "bad")
            return
        if running.notices:
            self.screen.tell(" ".join(running.notices[-2:]), "quiet")
        if running.then:
            running.then()

    def cancel(self, stage: str) -> None:
        """This stage's step if it has one, or else the latest."""
        if self.running:
            (self.running.get(stage) or list(self.running.values())[-1]).worker.cancel()

    def close(self) -> None:
        for running in self.running.values():
            running.worker.cancel()
        self._deeds.shutdown(wait=False)
