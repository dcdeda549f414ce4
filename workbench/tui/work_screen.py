"""The screen of one plan or change: the stage rail, three panes, and what is next."""

import contextlib
import gc
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Protocol, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from workbench.text import counted
from workbench.tui.base_screen import Handler, PaneScreen
from workbench.tui.body import Body
from workbench.tui.drawing import styled
from workbench.tui.memory import remember
from workbench.tui.names import PaneName, ViewName
from workbench.tui.pane import Pane
from workbench.tui.rail import Rail
from workbench.tui.subject import Opening
from workbench.tui.views.base import View
from workbench.tui.views.catalogue import create_view, first_view

if TYPE_CHECKING:
    from workbench.failures import Failure
    from workbench.tui.view_model import ViewModel

V = TypeVar("V", bound=View)
_WIDE = 100
_VIEW_ACTIONS = frozenset(ViewName)


class Companion(Protocol):
    """Adds lines to the footer, and may add actions."""

    def guidance(self) -> list[Text]: ...


class WorkScreen(PaneScreen):
    def __init__(self, opening: Opening, demo: bool = False) -> None:
        self.main = Pane(id=PaneName.MAIN)
        self.side = Pane(id=PaneName.SIDE)
        self.lower = Pane(id=PaneName.LOWER)
        # In this order, tab goes from a list straight to what it selects.
        super().__init__(self.main, self.lower, self.side)
        self.subject = opening.subject
        self.memory = opening.memory
        self.view = first_view(self, opening.start)
        self._key = opening.key
        self._is_demo = demo
        self._views = {self.view.name: self.view}
        self._rail = Rail(opening.subject.title)
        self._body = Body(self.main, self.side, self.lower)
        self._model: ViewModel | None = None
        self._load_failure: Failure | None = None
        """Why the work cannot be read now. What is on screen is then out of date."""
        self._companions: list[Companion] = []
        self._typed_ahead: list[events.Key] = []
        self._resources = contextlib.ExitStack()

    def compose(self) -> ComposeResult:
        self.lay_out()
        yield from (self._rail, self._body, self.footer)

    def on_mount(self) -> None:
        self.call_after_refresh(self.after_delay, 0.02, self._start)

    def _start(self) -> None:
        """Set up all that the first frame could do without."""
        self.application.take_handovers(self.subject.repo)

        from workbench.tui.access import WorkAccess
        from workbench.tui.handover import Handover
        from workbench.tui.steps import StepRunner
        from workbench.tui.tasks import Tasks
        from workbench.tui.undo import UndoStack
        from workbench.tui.watcher import Watcher

        app = self.application
        self.tasks: Tasks = Tasks(app, self)
        self.access: WorkAccess = WorkAccess(self.subject, self.tasks, self)
        undo_key = app.keymap.key_for("undo")
        self.undo_stack: UndoStack = UndoStack(self.tasks, self.access, self, undo_key)
        self.steps: StepRunner = StepRunner(self, app)
        self.handover: Handover = Handover(self)
        watcher = Watcher(self.subject, app, self.access.reload)
        for close in (self.tasks.close, self.steps.cancel_all, watcher.stop):
            self._resources.callback(close)
        self._companions.append(self.handover)
        if self._is_demo:
            from workbench.tui.demo_guide import DemoGuide

            self._companions.append(DemoGuide(self))
        self.set_interval(1, self._remember)
        # From here on, many short collections disturb the keys less than a few long ones.
        gc.freeze()
        gc.set_threshold(5_000, 20, 20)
        app.syntax.start()

    def on_unmount(self) -> None:
        self._remember()
        self._resources.close()

    def _remember(self) -> None:
        if self._model:
            self.memory.cursors |= {name: view.position for name, view in self._views.items()}
            with contextlib.suppress(OSError):
                remember(self.subject.repo, self._key, self.memory)

    # The model

    @property
    def model(self) -> "ViewModel":
        """No view is built, and no action of a view runs, until there is one."""
        assert self._model
        return self._model

    def model_loaded(self, model: "ViewModel") -> None:
        is_first = self._model is None
        self._model = model
        self._load_failure = None
        if model.recovered_drafts:
            notes = counted(model.recovered_drafts, "note")
            self.show_message(f"Recovered {notes} that you were typing.")
        # These are queued, so they are handled once the view is up.
        while self._typed_ahead:
            self.app.post_message(self._typed_ahead.pop(0))
        self.handover.look()
        resumes = is_first and not self.handover.is_awaited
        self.show(self.memory.view if resumes else self.view.name)

    def load_failed(self, failure: "Failure") -> None:
        self._load_failure = failure
        self._typed_ahead = []
        self.view.work_is_unreadable()
        self.lay_out()

    # Views

    def show(self, name: ViewName) -> None:
        if name not in self._views:
            self._views[name] = create_view(self, name)
        view = self._views[name]
        view.bring_up_to_date()
        if self._load_failure:
            view.work_is_unreadable()
        if view is not self.view:
            for pane in self.panes:
                pane.sought = ""
        self.view = view
        self.memory.view = name
        self.lay_out()
        if name in self.steps.running:
            view.step_advanced()

    def show_view(self, kind: type[V]) -> V:
        self.show(kind.name)
        assert isinstance(self.view, kind)
        return self.view

    @property
    def is_wide(self) -> bool:
        return self.app.size.width >= _WIDE

    def lay_out(self) -> None:
        self.activate(self._body.show(self.view, self.is_wide, self.app.size.height))
        self.hints = (*self.view.hints, "help")
        self.draw_footer()

    def activate(self, active: Pane) -> None:
        super().activate(active)
        self.view.focus = PaneName(str(active.id))

    def on_resize(self) -> None:
        self.lay_out()

    def on_rail_chosen(self, message: Rail.Chosen) -> None:
        self.perform(message.view)

    def step_advanced(self, view: ViewName) -> None:
        if view is self.view.name:
            self.view.step_advanced()

    def cursor_moved(self) -> None:
        if self._model:
            self.view.cursor_moved()

    # The rail and the footer

    def draw_footer(self) -> None:
        super().draw_footer()
        if self._model is None or self._load_failure:
            self._rail.show_stages(self.view.name)
        else:
            self._rail.show_stages(self.view.name, self._model.stages, self.steps.running)

    def guidance(self) -> list[Text]:
        if self._load_failure:
            return [styled((self._load_failure.message, "bad"))]
        if self._model is None:
            return [styled(("Reading the ledger…", "quiet"))]
        lines = [line for companion in self._companions for line in companion.guidance()]
        if not self.steps.running:
            return [*lines, self._next_line()]
        cancel = (f"  {self.application.keymap.key_for('cancel')} cancels", "quiet")
        for name, running in self.steps.running.items():
            lines.append(styled((f"◐ {name}: ", "warn"), running.summary, cancel))
        return lines

    def _next_line(self) -> Text:
        line = styled(("Next: ", "strong"), self.model.next.text)
        view = self.model.next_view
        if self.model.next.arguments and view is not self.view.name:
            return styled(line, (f"  press {self.application.keymap.key_for(view)}", "accent"))
        return line

    # Actions

    @property
    def action_targets(self) -> Iterable[object]:
        if self._model:
            return [*self._companions, self.view, self]
        return [self]

    def handler(self, action: str) -> Handler | None:
        if self._model and action in _VIEW_ACTIONS:
            return partial(self.show, ViewName(action))
        return super().handler(action)

    def press(self, key: events.Key) -> None:
        """Until the ledger is read, keys that need it wait their turn."""
        is_loading = self._model is None and self._load_failure is None
        if is_loading and (self._typed_ahead or not self.actions_on(key)):
            self._typed_ahead.append(events.Key(key.key, key.character))
        else:
            super().press(key)

    def do_plans(self) -> None:
        self.application.open_plan_list(self.subject.repo)

    def do_label(self) -> None:
        from workbench.judge.labelling import LabelSession
        from workbench.judge.store import JudgeStore
        from workbench.tui.label_screen import LabelScreen

        self.application.open_dialog(LabelScreen(LabelSession(JudgeStore(self.subject.repo))))
