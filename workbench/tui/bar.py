"""A few fixed lines of text: the stage rail, or the footer."""

from rich.segment import Segment
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from workbench.tui.drawing import wrap
from workbench.tui.theme import console_for

_MOST_ROWS = 7


class Bar(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._lines: list[Text] = []
        self._rows: list[Text] = []

    def show(self, lines: list[Text]) -> None:
        self._lines = lines
        width = (self.size.width or self.app.size.width) - 2
        rows = [row for line in lines for row in wrap(line, width)][:_MOST_ROWS]
        if rows != self._rows:
            self._rows = rows
            self.styles.height = len(rows)
            self.refresh()

    def on_resize(self) -> None:
        self.show(self._lines)

    def render_line(self, y: int) -> Strip:
        segments = [Segment(" ")]
        if y < len(self._rows):
            segments += self._rows[y].render(console_for(self.app.current_theme.dark))
        return Strip(segments).adjust_cell_length(self.size.width).apply_style(self.rich_style)
