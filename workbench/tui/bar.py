"""A few fixed lines of text: the stage rail, or the footer."""

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from workbench.tui.drawing import wrap
from workbench.tui.theme import console_for

_MOST_ROWS = 7


class Bar(Widget):
    ALLOW_SELECT = False

    class Clicked(Message):
        def __init__(self, bar: "Bar", column: int) -> None:
            super().__init__()
            self.bar, self.column = bar, column

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.rows: list[Text] = []
        self._lines: list[Text] = []

    def show(self, lines: list[Text]) -> None:
        self._lines = lines
        rows = [
            row
            for line in lines
            for row in wrap(line, (self.size.width or self.app.size.width) - 2)
        ][:_MOST_ROWS]
        if rows != self.rows:
            self.rows = rows
            self.styles.height = len(rows)
            self.refresh()

    def on_resize(self) -> None:
        self.show(self._lines)

    def render_line(self, y: int) -> Strip:
        console = console_for(self.app.current_theme.dark)
        segments = [Segment(" "), *(self.rows[y].render(console) if y < len(self.rows) else ())]
        return Strip(segments).adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Clicked(self, event.x - 1))
