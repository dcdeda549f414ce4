"""Where the three panes go: the side and lower ones in a column, beside or above the main one."""

from textual.widget import Widget

from workbench.tui.names import PaneName
from workbench.tui.pane import Pane
from workbench.tui.views.base import View

_BORDERS = 2
_ROWS_FOR_AN_EMPTY_LIST = 3


class Body(Widget):
    def __init__(self, main: Pane, side: Pane, lower: Pane) -> None:
        column = Widget(side, lower, id="left")
        super().__init__(column, main, id="body")
        self._column = column
        self._panes = {PaneName.MAIN: main, PaneName.SIDE: side, PaneName.LOWER: lower}

    def show(self, view: View, is_wide: bool, height: int) -> Pane:
        """Returns the pane that should have the keys."""
        contents = {PaneName.MAIN: view.main, PaneName.SIDE: view.side, PaneName.LOWER: view.lower}
        for name, content in contents.items():
            self._panes[name].display = content is not None
            if content is not None:
                self._panes[name].show(content)
        has_column = view.shows_side(is_wide)
        is_stacked = not (is_wide or view.has_sidebar)
        self._column.display = has_column
        self._column.set_class(view.has_sidebar, "slim")
        self.set_class(is_stacked, "stacked")
        self._size_column(view, is_stacked, height)
        if has_column and contents[view.focus] is not None:
            return self._panes[view.focus]
        return self._panes[PaneName.MAIN]

    def _size_column(self, view: View, is_stacked: bool, height: int) -> None:
        lower_height = 0
        if view.lower is not None:
            most_rows = 3 if is_stacked else 10
            lower_height = min(max(len(view.lower), 1), most_rows) + _BORDERS
        self._panes[PaneName.LOWER].styles.height = lower_height
        if is_stacked:
            side_rows = len(view.side or ()) or _ROWS_FOR_AN_EMPTY_LIST
            self._column.styles.height = min(side_rows, height // 4) + _BORDERS + lower_height
        else:
            self._column.styles.height = "1fr"
