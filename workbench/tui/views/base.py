"""What every view has: its sheets, and the actions that work anywhere."""

from typing import TYPE_CHECKING

from workbench.tui.content.base import Sheet, TextSheet

if TYPE_CHECKING:
    from workbench.tui.plan_screen import PlanScreen
    from workbench.tui.tasks import Desk
    from workbench.tui.view_model import Scene


class View:
    hints: tuple[str, ...] = ()
    focus = "main"
    slim = False
    """The side pane is only a table of contents, and can be put away."""

    def __init__(self, screen: "PlanScreen", name: str) -> None:
        self.screen, self.name = screen, name
        self.main: Sheet = TextSheet()
        self.side: Sheet | None = None
        self.lower: Sheet | None = None
        self._built_from: Scene | None = None
        self._sidebar: bool | None = None
        self._resume_at: int | None = screen.memory.cursors.get(name)

    @property
    def scene(self) -> "Scene":
        assert self.screen.scene
        return self.screen.scene

    @property
    def desk(self) -> "Desk":
        return self.screen.desk

    @property
    def leading(self) -> Sheet:
        """The sheet whose cursor is remembered."""
        return self.main if self.slim or self.side is None else self.side

    @property
    def position(self) -> int:
        return self.leading.cursor if self._resume_at is None else self._resume_at

    def build(self) -> None:
        """Make the sheets from the scene, keeping their cursors."""
        raise NotImplementedError

    def bring_up_to_date(self) -> None:
        if self._built_from is not self.scene:
            self._built_from = self.scene
            self.build()
            self.resume()

    def resume(self) -> None:
        if self._resume_at is not None and len(self.leading):
            self.leading.go_to(self._resume_at)
            self._resume_at = None
            self.cursor_moved()

    def rebuild(self) -> None:
        self.build()
        self.rearrange()

    def rearrange(self) -> None:
        if self.screen.view is self:
            self.screen.lay_out()

    def cursor_moved(self) -> None:
        """For views in which one pane follows another."""

    def step_advanced(self) -> None:
        """For views that show a running step."""

    def sidebar_shown(self, wide: bool) -> bool:
        return wide if self._sidebar is None else self._sidebar

    def toggle_sidebar(self) -> None:
        self._sidebar = not self.screen.side.size.area
        self.focus = "side" if self._sidebar else "main"
        self.rearrange()

    def do_undo(self) -> None:
        self.desk.undo()

    def do_cancel(self) -> None:
        pane = self.screen.pane
        if pane.sheet.range_start is not None or pane.sought:
            pane.sheet.range_start, pane.sought = None, ""
            pane.redraw()
        else:
            self.desk.cancel(self.name)

    def do_copy(self) -> None:
        from workbench.exports import TEXT_MARKER
        from workbench.review.feedback import feedback, feedback_items
        from workbench.text import counted, printable
        from workbench.tui.clipboard import copy_with_programs
        from workbench.work.model import PlannedWork

        def gather(work: PlannedWork) -> tuple[str, int]:
            text = printable(f"{TEXT_MARKER}\n{feedback(work)}\n")
            if count := len(feedback_items(work)):
                copy_with_programs(text)
            return text, count

        def copied(found: tuple[str, int]) -> None:
            if found[1]:
                self.screen.app.copy_to_clipboard(found[0])
                self.screen.tell(f"Copied {counted(found[1], 'item')} of feedback.")
            else:
                self.screen.tell("No feedback is open.", "warn")

        self.desk.read(gather, copied)
