"""What every view has: the content of its panes, and the actions that work anywhere."""

from typing import TYPE_CHECKING, Protocol, TypeVar

from workbench.text import counted
from workbench.tui.content.base import Content, TextContent
from workbench.tui.names import PaneName, ViewName

if TYPE_CHECKING:
    from workbench.tui.access import WorkAccess
    from workbench.tui.clipboard import Copied
    from workbench.tui.handover import Handover
    from workbench.tui.interfaces import Application
    from workbench.tui.memory import Memory
    from workbench.tui.pane import Pane
    from workbench.tui.steps import StepRunner
    from workbench.tui.subject import Subject
    from workbench.tui.tasks import Tasks
    from workbench.tui.undo import UndoStack
    from workbench.tui.view_model import ViewModel

V = TypeVar("V", bound="View")


class Panes(Protocol):
    """The panes that a view fills."""

    main: "Pane"
    side: "Pane"
    lower: "Pane"
    pane: "Pane"
    """The one that has the keys."""

    @property
    def is_wide(self) -> bool: ...

    def activate(self, active: "Pane") -> None: ...

    def activate_next(self) -> None: ...

    def lay_out(self) -> None: ...


class ViewHost(Panes, Protocol):
    """What a view may ask of the screen that shows it."""

    subject: "Subject"
    memory: "Memory"
    view: "View"
    tasks: "Tasks"
    access: "WorkAccess"
    undo_stack: "UndoStack"
    steps: "StepRunner"
    handover: "Handover"

    @property
    def application(self) -> "Application": ...

    @property
    def model(self) -> "ViewModel": ...

    def show(self, name: ViewName) -> None: ...

    def show_view(self, kind: type[V]) -> V: ...

    def show_message(self, message: str, tone: str = "good") -> None: ...


class View:
    name: ViewName
    hints: tuple[str, ...] = ()
    focus = PaneName.MAIN
    has_sidebar = False
    """The side pane is only a table of contents, and can be put away."""

    def __init__(self, host: ViewHost) -> None:
        self.host = host
        self.main: Content = TextContent()
        self.side: Content | None = None
        self.lower: Content | None = None
        self._built_from: ViewModel | None = None
        self._wants_sidebar: bool | None = None
        self._resume_at = host.memory.cursors.get(self.name)

    @property
    def model(self) -> "ViewModel":
        return self.host.model

    def key_for(self, action: str) -> str:
        return self.host.application.keymap.key_for(action)

    def build(self) -> None:
        """Make the panes' content from the model, keeping the cursors."""
        raise NotImplementedError

    def bring_up_to_date(self) -> None:
        if self._built_from is not self.model:
            self.build()
            self._built_from = self.model
            self.resume()

    def rebuild(self) -> None:
        self.build()
        self.rearrange()

    def rearrange(self) -> None:
        if self.host.view is self:
            self.host.lay_out()

    def work_is_unreadable(self) -> None:
        """For views that must not go on showing what was last read."""

    def cursor_moved(self) -> None:
        """For views in which one pane follows another."""

    def step_advanced(self) -> None:
        """For views that show a running step."""

    # Where the person left off

    @property
    def _leading(self) -> Content:
        """The content whose cursor is remembered."""
        if self.has_sidebar or self.side is None:
            return self.main
        return self.side

    @property
    def position(self) -> int:
        if self._resume_at is None:
            return self._leading.cursor
        return self._resume_at

    def resume(self) -> None:
        if self._resume_at is not None and len(self._leading):
            self._leading.go_to(self._resume_at)
            self._resume_at = None
            self.cursor_moved()

    # The side pane

    def shows_side(self, is_wide: bool) -> bool:
        if self.side is None:
            return False
        if not self.has_sidebar:
            return True
        if self._wants_sidebar is None:
            return is_wide
        return self._wants_sidebar

    def toggle_sidebar(self) -> None:
        self._wants_sidebar = not self.host.side.size.area
        self.focus = PaneName.SIDE if self._wants_sidebar else PaneName.MAIN
        self.rearrange()

    # Actions

    def do_undo(self) -> None:
        self.host.undo_stack.undo()

    def do_cancel(self) -> None:
        pane = self.host.pane
        if pane.content.range_start is None and not pane.sought:
            self.host.steps.cancel(self.name)
            return
        pane.content.range_start = None
        pane.sought = ""
        pane.redraw()

    def do_copy(self) -> None:
        from workbench.tui.clipboard import copy_feedback

        self.host.access.query(copy_feedback, self._finish_copying)

    def _finish_copying(self, copied: "Copied | None") -> None:
        if copied is None:
            self.host.show_message("No feedback is open.", "warn")
            return
        self.host.application.copy_to_clipboard(copied.text)
        self.host.show_message(f"Copied {counted(copied.items, 'item')} of feedback.")
