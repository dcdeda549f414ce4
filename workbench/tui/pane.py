"""The one scrolling widget. It draws its content through the Line API, visible rows only."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from msgspec import Struct
from rich.console import Console
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from workbench.tui.content.base import Content, TextContent
from workbench.tui.drawing import styled, wrap
from workbench.tui.theme import console_for

_MOST_CACHED = 500
_WHEEL_ROWS = 3
# A column for the cursor's mark, and one for the scroll bar.
_MARGINS = 2
_MOST_ROWS_REPAINTED_SINGLY = 11


class _Row(Struct):
    """One row on screen."""

    item: int | None
    """The index of the item that it is part of."""
    strip: Strip
    is_selected: bool = False
    has_scroll_thumb: bool = False

    def looks_like(self, other: "_Row") -> bool:
        return (
            self.strip is other.strip
            and self.is_selected == other.is_selected
            and self.has_scroll_thumb == other.has_scroll_thumb
        )


class Pane(Widget):
    ALLOW_SELECT = False

    class Pointed(Message):
        """The mouse moved this pane's cursor."""

        def __init__(self, pane: "Pane", twice: bool = False) -> None:
            super().__init__()
            self.pane = pane
            self.twice = twice

    def __init__(self, content: Content | None = None, id: str | None = None) -> None:
        super().__init__(id=id)
        self.content: Content = TextContent()
        self.sought = ""
        self._drawn: dict[int, list[Strip]] = {}
        self._frame: list[_Row] = []
        self._frame_size = (0, 0)
        self.show(content or self.content)

    def show(self, content: Content) -> None:
        if content.title != self.content.title:
            self.border_title = styled(content.title)
        self.content = content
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
        """One item down or up, but first through the rest of an item that is partly hidden."""
        if self.content.has_cursor and not self._hidden_rows_of_cursor(below=by > 0):
            self.point_at(self.content.cursor + by)
        else:
            self.scroll_rows(by)

    def _hidden_rows_of_cursor(self, below: bool) -> int:
        content = self.content
        shown = sum(row.item == content.cursor for row in self._current_frame())
        above = content.skipped if content.top == content.cursor else 0
        if not below:
            return above
        return len(self._rows(content.cursor)) - shown - above if shown else 0

    def point_at(self, index: int) -> None:
        content = self.content
        content.cursor = max(min(index, len(content) - 1), 0)
        self._reveal()
        self._repaint()

    def jump(self, index: int) -> None:
        self.content.go_to(index, self.size.height // 5)
        self._reveal()
        self._repaint()

    def jump_among(self, stops: Sequence[int], forwards: bool) -> bool:
        cursor = self.content.cursor
        at = bisect_right(stops, cursor) if forwards else bisect_left(stops, cursor) - 1
        if not 0 <= at < len(stops):
            return False
        self.jump(stops[at])
        return True

    def find(self, forwards: bool) -> bool:
        content = self.content
        wanted = self.sought.lower()
        step = 1 if forwards else -1
        for distance in range(1, len(content) + 1):
            index = (content.cursor + step * distance) % len(content)
            if wanted in content.text(index).lower():
                self.jump(index)
                return True
        return False

    def scroll_rows(self, by: int) -> None:
        """The cursor is carried along, so that it stays in sight."""
        content = self.content
        before = (content.top, content.skipped)
        cursor_row = self._rows_above_cursor() if content.has_cursor else 0
        content.top, content.skipped = self._shifted(content.top, content.skipped + by)
        self._clamp()
        if (content.top, content.skipped) == before:
            self.point_at(content.cursor + by if content.has_cursor else content.top)
            return
        content.cursor, _ = self._shifted(content.top, content.skipped + cursor_row)
        self._repaint()

    def _rows_above_cursor(self) -> int:
        frame = self._current_frame()
        return sum(row.item is not None and row.item < self.content.cursor for row in frame)

    def render_line(self, y: int) -> Strip:
        frame = self._current_frame()
        if y >= len(frame):
            return Strip.blank(self.size.width, self.rich_style)
        row = frame[y]
        style = self._console_in_use.get_style
        mark = Strip([Segment("▌" if row.is_selected else " ", style("accent"))], 1)
        strip = Strip.join([mark, row.strip])
        if row.is_selected and self.has_class("active"):
            strip = strip.apply_style(style("cursor"))
        bar = Strip([Segment("▐" if row.has_scroll_thumb else " ", style("line"))], 1)
        return Strip.join([strip, bar]).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset:
            self._point_at_cell(offset.x, offset.y)
        self.post_message(self.Pointed(self, twice=event.chain == 2))

    def _point_at_cell(self, x: int, y: int) -> None:
        frame = self._current_frame()
        item = frame[y].item if y < len(frame) else None
        is_on_scroll_bar = x == self.size.width - 1
        if is_on_scroll_bar:
            self.jump(len(self.content) * y // max(self.size.height - 1, 1))
        elif item is not None and self.content.has_cursor:
            self.point_at(item)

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
        if not 0 <= index < len(self.content):
            return []
        if index not in self._drawn:
            if len(self._drawn) > _MOST_CACHED:
                del self._drawn[next(iter(self._drawn))]
            rows = self.content.draw(index, max(self.size.width - _MARGINS, 10))
            self._drawn[index] = list(map(self._strip, rows or [Text()]))
        return self._drawn[index]

    def _shifted(self, index: int, rows: int) -> tuple[int, int]:
        """The item, and the row in it, that lies `rows` below the start of item `index`."""
        while rows < 0 and index > 0:
            index -= 1
            rows += len(self._rows(index))
        while index < len(self.content) - 1 and rows >= len(self._rows(index)):
            rows -= len(self._rows(index))
            index += 1
        return index, max(rows, 0)

    def _ending_with(self, index: int) -> tuple[int, int]:
        return self._shifted(index, len(self._rows(index)) - self.size.height)

    def _clamp(self) -> None:
        """Leave no blank rows below the last item."""
        content = self.content
        if content.top + self.size.height >= len(content):
            lowest = self._ending_with(max(len(content) - 1, 0))
            content.top, content.skipped = min((content.top, content.skipped), lowest)

    def _reveal(self) -> None:
        """Scroll as little as will bring the cursor into sight."""
        content = self.content
        if content.has_cursor:
            lowest = max((content.top, content.skipped), self._ending_with(content.cursor))
            content.top, content.skipped = min(lowest, (content.cursor, 0))
        self._clamp()

    def _current_frame(self) -> list[_Row]:
        if self._frame_size != self.size:
            self._drawn.clear()
            self._frame_size = self.size
            self._reveal()
            self._frame = self._lay_out()
        return self._frame

    def _lay_out(self) -> list[_Row]:
        content = self.content
        height = self.size.height
        if not len(content):
            advice = wrap(styled(("\n" + content.empty, "quiet")), self.size.width - _MARGINS)
            return [_Row(None, self._strip(line)) for line in advice]
        selection = content.selection if content.has_cursor else range(0)
        rows: list[_Row] = []
        for index in range(content.top, len(content)):
            rows += [_Row(index, strip, index in selection) for strip in self._rows(index)]
            if len(rows) > content.skipped + height:
                break
        scrolls = content.top or content.skipped or len(rows) > height
        rows = rows[content.skipped : content.skipped + height]
        if rows and scrolls:
            first = height * content.top // len(content)
            last = height * ((rows[-1].item or 0) + 1) // len(content)
            for row in rows[first : last + 1]:
                row.has_scroll_thumb = True
        return rows

    def _repaint(self) -> None:
        old = self._current_frame()
        self._frame = self._lay_out()
        if len(old) != len(self._frame):
            self.refresh()
            return
        changed = [y for y, row in enumerate(self._frame) if not row.looks_like(old[y])]
        if len(changed) > _MOST_ROWS_REPAINTED_SINGLY:
            self.refresh()
        elif changed:
            self.refresh(*[Region(0, y, self.size.width, 1) for y in changed])
