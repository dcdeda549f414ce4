"""The one scrolling widget. It draws a sheet through the Line API, visible rows only."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from rich.console import Console
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from workbench.tui.content.base import Sheet, TextSheet
from workbench.tui.drawing import ink, wrap
from workbench.tui.theme import console_for

_MOST_CACHED = 500
_WHEEL_ROWS = 3
# A column for the cursor's mark, and one for the scroll bar.
_MARGINS = 2


class Pane(Widget):
    ALLOW_SELECT = False

    class Pointed(Message):
        """The mouse moved this pane's cursor."""

        def __init__(self, pane: "Pane", twice: bool = False) -> None:
            super().__init__()
            self.pane, self.twice = pane, twice

    def __init__(self, sheet: Sheet | None = None, id: str | None = None) -> None:
        super().__init__(id=id)
        self.sheet: Sheet = TextSheet()
        self.sought = ""
        self._drawn: dict[int, list[Strip]] = {}
        self._frame: list[tuple[int, Strip, str, bool]] = []
        self._frame_size = (0, 0)
        self.show(sheet or self.sheet)

    def show(self, sheet: Sheet) -> None:
        if sheet.title != self.sheet.title:
            self.border_title = ink(sheet.title)
        self.sheet = sheet
        self.redraw()

    def redraw(self) -> None:
        self._drawn.clear()
        self._frame_size = (0, 0)
        self.refresh()

    def activate(self, active: bool) -> None:
        if active != self.has_class("active"):
            self.set_class(active, "active")
            self.redraw()

    def move(self, by: int) -> None:
        sheet = self.sheet
        shown = [row for row in self._current_frame() if row[0] == sheet.cursor]
        hidden_above = sheet.skipped if sheet.top == sheet.cursor else 0
        hidden_below = len(self._rows(sheet.cursor)) - len(shown) - hidden_above if shown else 0
        if not sheet.has_cursor or (by == 1 and hidden_below) or (by == -1 and hidden_above):
            self.scroll_rows(by)
        else:
            self.point_at(sheet.cursor + by)

    def point_at(self, index: int) -> None:
        sheet = self.sheet
        sheet.cursor = max(min(index, len(sheet) - 1), 0)
        self._reveal()
        self._repaint()

    def jump(self, index: int) -> None:
        self.sheet.go_to(index, self.size.height // 5)
        self._reveal()
        self._repaint()

    def jump_among(self, stops: Sequence[int], forwards: bool) -> bool:
        cursor = self.sheet.cursor
        at = bisect_right(stops, cursor) if forwards else bisect_left(stops, cursor) - 1
        if found := 0 <= at < len(stops):
            self.jump(stops[at])
        return found

    def find(self, forwards: bool) -> bool:
        sheet, wanted, step = self.sheet, self.sought.lower(), 1 if forwards else -1
        for distance in range(1, len(sheet) + 1) if wanted else ():
            if wanted in sheet.text(index := (sheet.cursor + step * distance) % len(sheet)).lower():
                self.jump(index)
                return True
        return False

    def scroll_rows(self, by: int) -> None:
        """The cursor is carried along, so that it stays in sight."""
        sheet = self.sheet
        before = (sheet.top, sheet.skipped)
        offset = sum(row[0] < sheet.cursor for row in self._current_frame())
        sheet.top, sheet.skipped = self._shifted(sheet.top, sheet.skipped + by)
        self._clamp()
        if (sheet.top, sheet.skipped) == before:
            self.point_at(sheet.cursor + by if sheet.has_cursor else sheet.top)
            return
        sheet.cursor = self._shifted(sheet.top, sheet.skipped + offset * sheet.has_cursor)[0]
        self._repaint()

    def render_line(self, y: int) -> Strip:
        frame, width = self._current_frame(), self.size.width
        if y >= len(frame):
            return Strip.blank(width, self.rich_style)
        _, strip, mark, on_bar = frame[y]
        style = self._console_in_use.get_style
        row = Strip.join([Strip([Segment(mark or " ", style("accent"))], 1), strip])
        if mark and self.has_class("active"):
            row = row.apply_style(style("cursor"))
        bar = Strip([Segment("▐" if on_bar else " ", style("line"))], 1)
        return Strip.join([row, bar]).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        frame, offset = self._current_frame(), event.get_content_offset(self)
        if offset and offset.x == self.size.width - 1:
            self.jump(len(self.sheet) * offset.y // max(self.size.height - 1, 1))
        elif offset and offset.y < len(frame) and frame[offset.y][0] >= 0 and self.sheet.has_cursor:
            self.point_at(frame[offset.y][0])
        self.post_message(self.Pointed(self, event.chain == 2))

    def on_mouse_scroll_down(self) -> None:
        self.scroll_rows(_WHEEL_ROWS)
        self.post_message(self.Pointed(self))

    def on_mouse_scroll_up(self) -> None:
        self.scroll_rows(-_WHEEL_ROWS)
        self.post_message(self.Pointed(self))

    @property
    def _console_in_use(self) -> Console:
        return console_for(self.app.current_theme.dark)

    def _strip(self, text: Text) -> Strip:
        if self.sought:
            text = text.copy()
            text.highlight_words([self.sought], "match", case_sensitive=False)
        console = self._console_in_use
        segments = Segment.apply_style(text.render(console), console.get_style(text.style))
        return Strip(segments).adjust_cell_length(max(self.size.width - _MARGINS, 0))

    def _rows(self, index: int) -> list[Strip]:
        if not 0 <= index < len(self.sheet):
            return []
        if index not in self._drawn:
            if len(self._drawn) > _MOST_CACHED:
                del self._drawn[next(iter(self._drawn))]
            rows = self.sheet.draw(index, max(self.size.width - _MARGINS, 10))
            self._drawn[index] = list(map(self._strip, rows or [Text()]))
        return self._drawn[index]

    def _shifted(self, index: int, rows: int) -> tuple[int, int]:
        """The item, and the row in it, that lies `rows` below the start of item `index`."""
        while rows < 0 and index > 0:
            index -= 1
            rows += len(self._rows(index))
        while index < len(self.sheet) - 1 and rows >= len(self._rows(index)):
            rows -= len(self._rows(index))
            index += 1
        return index, max(rows, 0)

    def _ending_with(self, index: int) -> tuple[int, int]:
        return self._shifted(index, len(self._rows(index)) - self.size.height)

    def _clamp(self) -> None:
        sheet = self.sheet
        if sheet.top + self.size.height >= len(sheet):
            lowest = self._ending_with(max(len(sheet) - 1, 0))
            sheet.top, sheet.skipped = min((sheet.top, sheet.skipped), lowest)

    def _reveal(self) -> None:
        sheet = self.sheet
        if sheet.has_cursor:
            lowest = max((sheet.top, sheet.skipped), self._ending_with(sheet.cursor))
            sheet.top, sheet.skipped = min(lowest, (sheet.cursor, 0))
        self._clamp()

    def _current_frame(self) -> list[tuple[int, Strip, str, bool]]:
        if self._frame_size != self.size:
            self._drawn.clear()
            self._frame_size = self.size
            self._reveal()
            self._frame = self._lay_out()
        return self._frame

    def _lay_out(self) -> list[tuple[int, Strip, str, bool]]:
        sheet, height = self.sheet, self.size.height
        if not len(sheet):
            advice = wrap(ink(("\n" + sheet.empty, "quiet")), self.size.width - _MARGINS)
            return [(-1, self._strip(row), "", False) for row in advice]
        rows: list[tuple[int, Strip, str]] = []
        for index in range(sheet.top, len(sheet)):
            chosen = sheet.has_cursor and index in sheet.selection
            mark = "▌" if chosen else ""
            rows += [(index, strip, mark) for strip in self._rows(index)]
            if len(rows) > sheet.skipped + height:
                break
        scrolls = sheet.top or sheet.skipped or len(rows) > height
        rows = rows[sheet.skipped : sheet.skipped + height]
        if not rows:
            return []
        first, last = (height * index // len(sheet) for index in (sheet.top, rows[-1][0] + 1))
        return [(*row, bool(scrolls) and first <= y <= last) for y, row in enumerate(rows)]

    def _repaint(self) -> None:
        old, self._frame = self._current_frame(), self._lay_out()
        if len(old) != len(self._frame):
            self.refresh()
            return
        changed = [
            Region(0, y, self.size.width, 1)
            for y, (before, now) in enumerate(zip(old, self._frame, strict=True))
            if before[1] is not now[1] or before[2:] != now[2:]
        ]
        if changed:
            self.refresh(*changed if len(changed) < 12 else ())
