"""The screen of one plan: the stage rail, three panes, and the line that says what is next."""

import contextlib
import gc
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widget import Widget

from workbench.files import read_text
from workbench.git.repository import Repository
from workbench.markdown import Document, scan
from workbench.marks import STAGES
from workbench.text import canonical, counted
from workbench.tui.bar import Bar
from workbench.tui.base_screen import PaneScreen
from workbench.tui.drawing import ink
from workbench.tui.memory import Memory, recall, remember
from workbench.tui.pane import Pane
from workbench.tui.rail import draw_rail
from workbench.tui.views.base import View
from workbench.tui.views.plan import PlanView

if TYPE_CHECKING:
    from workbench.tui.tasks import Desk
    from workbench.tui.view_model import Scene

WIDE = 100
_FIRST_LINES = 300
_VIEWS = {
    "falsify": "checks.FalsifyView",
    "freeze": "freeze.FreezeView",
    "assess": "checks.AssessView",
    "review": "review.ReviewView",
    "gate": "gate.GateView",
    "diff": "diff.DiffView",
    "rules": "rules.RulesView",
}


class Companion(Protocol):
    """Adds lines to the footer, and may add actions."""

    def guidance(self) -> list[Text]: ...


class Opening(Struct):
    """Just enough for the first frame. The rest is read once that is on screen."""

    repo: Repository
    path: str
    start: Document
    memory: Memory


def read_opening(repo: Repository, path: str) -> Opening:
    memory = recall(repo, path)
    wanted = memory.cursors.get("plan", 0) + _FIRST_LINES
    lines = canonical(read_text(repo.root / path, path)).split("\n", wanted)[:wanted]
    return Opening(repo, path, scan("\n".join(lines)), memory)


class PlanScreen(PaneScreen):
    desk: "Desk"

    def __init__(self, opening: Opening, demo: bool = False) -> None:
        self.main, self.side, self.lower = (Pane(id=name) for name in ("main", "side", "lower"))
        # In this order, tab goes from a list straight to what it selects.
        super().__init__(self.main, self.lower, self.side)
        self.repo, self.path, self.memory = opening.repo, opening.path, opening.memory
        self.rail = Bar(id="rail")
        self.scene: Scene | None = None
        self.view: View = PlanView(self, "plan", opening.start)
        self.views = {"plan": self.view}
        self.companions: list[Companion] = []
        self.trouble = ""
        """Why the plan cannot be read now. What is on screen is then out of date."""
        self.typed_ahead: list[events.Key] = []
        self._is_demo = demo
        self._rail_stops: list[int] = []
        self._resources = contextlib.ExitStack()

    @property
    def actors(self) -> Iterable[object]:
        return [*self.companions, self.view, self] if self.scene else [self]

    @property
    def is_wide(self) -> bool:
        return self.app.size.width >= WIDE

    def compose(self) -> ComposeResult:
        self._left = Widget(self.side, self.lower, id="left")
        self._body = Widget(self._left, self.main, id="body")
        self.lay_out()
        yield from (self.rail, self._body, self.footer)

    def on_mount(self) -> None:
        self.call_after_refresh(self.set_timer, 0.02, self._start)

    def _start(self) -> None:
        from workbench.authoring.handoff import screen_is_open
        from workbench.tui.handover import Handover
        from workbench.tui.tasks import Desk
        from workbench.tui.watcher import Watcher

        self.desk = Desk(self)
        self._resources.callback(self.desk.close)
        self._resources.enter_context(screen_is_open(self.repo))
        watcher = Watcher(self.repo, self.path, lambda: self.shell.from_thread(self._changed))
        self._resources.callback(watcher.stop)
        self.handover = Handover(self)
        self.companions.append(self.handover)
        if self._is_demo:
            from workbench.tui.demo_guide import DemoGuide

            self.companions.append(DemoGuide(self))
        self.set_interval(1, self._remember)
        # From here on, many short collections disturb the keys less than a few long ones.
        gc.freeze()
        gc.set_threshold(5_000, 20, 20)
        self.shell.syntax.start()

    def _changed(self) -> None:
        if self.is_attached:
            self.desk.reload()

    def on_unmount(self) -> None:
        self._remember()
        self._resources.close()

    def _remember(self) -> None:
        if self.scene:
            self.memory.cursors |= {name: view.position for name, view in self.views.items()}
            if self.memory != recall(self.repo, self.path):
                with contextlib.suppress(OSError):
                    remember(self.repo, self.path, self.memory)

    def set_trouble(self, message: str) -> None:
        self.trouble, self.typed_ahead = message, []
        self.draw_footer()

    def set_scene(self, scene: "Scene") -> None:
        first, self.scene, self.trouble = self.scene is None, scene, ""
        if scene.recovered:
            self.tell(f"Recovered {counted(scene.recovered, 'note')} that you were typing.")
        self.handover.look()
        self.show(self.memory.view if first and not self.handover.awaited else self.view.name)
        while first and self.typed_ahead:
            self.shell.post_message(self.typed_ahead.pop(0))

    def show(self, name: str) -> View:
        if self.scene is None:
            return self.view
        if name not in self.views:
            module, _, kind = _VIEWS[name].partition(".")
            view = getattr(import_module(f"workbench.tui.views.{module}"), kind)
            self.views[name] = view(self, name)
        for pane in self.panes if self.view is not self.views[name] else ():
            pane.sought = ""
        self.view, self.memory.view = self.views[name], name
        self.view.bring_up_to_date()
        self.lay_out()
        if name in self.desk.running:
            self.view.step_advanced()
        return self.view

    def lay_out(self) -> None:
        view, wide = self.view, self.is_wide
        sheets = {self.main: view.main, self.side: view.side, self.lower: view.lower}
        beside = view.side is not None and (not view.slim or view.sidebar_shown(wide))
        for pane, sheet in sheets.items():
            pane.display = sheet is not None
            if sheet is not None:
                pane.show(sheet)
        self._left.display = beside
        self._left.set_class(view.slim, "slim")
        self._body.set_class(not (wide or view.slim), "stacked")
        self._size_left_column(stacked=not (wide or view.slim))
        chosen = next(pane for pane in sheets if pane.id == view.focus)
        self.activate(chosen if beside and chosen.display else self.main)
        self.hints = (*view.hints, "help")
        self.draw_footer()

    def _size_left_column(self, stacked: bool) -> None:
        side, lower = self.view.side, self.view.lower
        borders, most_lower = 2, 3 if stacked else 10
        lower_height = min(max(len(lower), 1), most_lower) + borders if lower else 0
        # An empty list has its advice to show.
        side_height = min(len(side or ()) or 3, self.app.size.height // 4) + borders
        self.lower.styles.height = lower_height
        self._left.styles.height = side_height + lower_height if stacked else "1fr"

    def activate(self, pane: Pane) -> None:
        super().activate(pane)
        self.view.focus = str(pane.id)

    def on_resize(self) -> None:
        self.lay_out()

    def step_advanced(self, stage: str) -> None:
        if stage == self.view.name:
            self.view.step_advanced()

    def cursor_moved(self) -> None:
        if self.scene:
            self.view.cursor_moved()

    def guidance(self) -> list[Text]:
        lines = [line for each in self.companions for line in each.guidance()]
        key = self.shell.keymap.key_for
        if self.trouble:
            return [ink((self.trouble, "bad"))]
        if self.scene is None:
            return [ink(("Reading the ledger…", "quiet"))]
        if running := self.desk.running.values():
            cancel = (f"  {key('cancel')} cancels", "quiet")
            return lines + [ink((f"◐ {r.stage}: ", "warn"), r.summary, cancel) for r in running]
        step = self.scene.next
        away = step.command and step.stage.lower() != self.view.name
        where = (f"  press {key(step.stage.lower())}" if away else "", "accent")
        return [*lines, ink(("Next: ", "strong"), step.text, where)]

    def draw_footer(self) -> None:
        super().draw_footer()
        stages: list[tuple[str, str, str]]
        stages = [(s.name, s.mark, str(s.tone)) for s in self.scene.stages] if self.scene else []
        running = self.desk.running if self.scene else ()
        stages = [(s[0], "◐", "warn") if s[0].lower() in running else s for s in stages]
        if self.trouble or not stages:
            stages = [(name, "", "quiet") for name in STAGES]
        line, self._rail_stops = draw_rail(
            self.path, stages, self.view.name, self.app.size.width - 2
        )
        self.rail.show([line])

    def on_bar_clicked(self, message: Bar.Clicked) -> None:
        passed = sum(stop <= message.column for stop in self._rail_stops)
        if message.bar is self.rail and passed:
            self.show(STAGES[passed - 1].lower())

    def handler(self, action: str) -> Callable[[], object] | None:
        if self.scene and action in ("plan", *_VIEWS):
            return partial(self.show, action)
        return super().handler(action)

    def press(self, key: events.Key) -> None:
        """Until the ledger is read, keys that need it wait their turn."""
        actions = self.shell.keymap.actions_for(key.key, key.character)
        loading = self.scene is None and not self.trouble
        if loading and (self.typed_ahead or not any(map(self.handler, actions))):
            self.typed_ahead.append(events.Key(key.key, key.character))
        else:
            super().press(key)

    def turn_to(self, path: str) -> None:
        self.app.switch_screen(PlanScreen(read_opening(self.repo, path)))

    def do_plans(self) -> None:
        from workbench.tui.plan_list import PlanList

        self.app.switch_screen(PlanList(self.repo))

    def do_label(self) -> None:
        from workbench.judge.labelling import LabelSession
        from workbench.judge.store import JudgeStore
        from workbench.tui.label_screen import LabelScreen

        self.shell.open_dialog(LabelScreen(LabelSession(JudgeStore(self.repo))))
