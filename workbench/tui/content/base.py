"""A pane's content is a long list of items, each drawn only when it is on screen."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, Self, TypeVar

from msgspec import Struct
from rich.text import Text

from workbench.tui.drawing import Piece, labelled, styled, wrap

T = TypeVar("T")


class Place(Struct):
    """Lines of a file, numbered from 1."""

    path: str
    first: int
    last: int
    removed: bool = False


class Content:
    has_cursor = True
    empty = ""
    """What to say, and do, when there are no items."""

    def __init__(self, title: str = "") -> None:
        self.title = title
        self.cursor = 0
        self.top = 0
        self.skipped = 0
        """How many rows of the top item are above the pane."""
        self.range_start: int | None = None
        self.sections: Sequence[int] = ()
        self.pinned: Sequence[int] = ()

    def __len__(self) -> int:
        raise NotImplementedError

    def __bool__(self) -> bool:
        """Content with no items is still there."""
        return True

    def draw(self, index: int, width: int) -> list[Text]:
        raise NotImplementedError

    def text(self, index: int) -> str:
        """What a search looks at."""
        raise NotImplementedError

    def key(self, index: int) -> Hashable:
        """What identifies an item from one version of the content to the next."""
        return self.text(index)

    def place(self) -> Place | None:
        return None

    @property
    def selection(self) -> range:
        start = self.cursor if self.range_start is None else self.range_start
        return range(min(start, self.cursor), max(start, self.cursor) + 1)

    def count_rows(self, width: int, most_items: int) -> int:
        return sum(len(self.draw(index, width)) for index in range(min(len(self), most_items)))

    def go_to(self, index: int, above: int = 3) -> None:
        self.cursor = self._nearest_item(index)
        self.top = max(self.cursor - above, 0)
        self.skipped = 0

    def following(self, old: "Content | None") -> Self:
        """Take over from an earlier version, with the cursor on the same text."""
        if old is None or not len(old) or not len(self):
            return self
        shift = self._shift_from(old)
        self.cursor = self._nearest_item(old.cursor + shift)
        self.top = max(min(old.top + shift, self.cursor), 0)
        self.skipped = old.skipped
        if old.range_start is not None:
            self.range_start = self._nearest_item(old.range_start + shift)
        return self

    def _nearest_item(self, index: int) -> int:
        return max(min(index, len(self) - 1), 0)

    def _shift_from(self, old: "Content") -> int:
        """How far the item at the old cursor has moved."""
        # A blank line says nothing about where it is; the nearest text above it does.
        upwards = range(old.cursor, -1, -1)
        marker = next((index for index in upwards if old.text(index).strip()), old.cursor)
        wanted = old.key(marker)
        grown = len(self) - len(old)
        if grown == 0 and self.key(marker) == wanted:
            return 0
        shifts = [index - marker for index in range(len(self)) if self.key(index) == wanted]
        # An edit below the marker leaves it where it was; one above moves it by the growth.
        return min(shifts, key=lambda shift: min(abs(shift), abs(shift - grown)), default=0)


class ListContent(Content, Generic[T]):
    def __init__(
        self,
        title: str,
        items: Sequence[T],
        draw: Callable[[T, int], Text | list[Text]],
        key: Callable[[T], Hashable] = str,
        empty: str = "",
    ) -> None:
        super().__init__(title)
        self.items = items
        self.empty = empty
        self._draw = draw
        self._key = key

    def __len__(self) -> int:
        return len(self.items)

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    def draw(self, index: int, width: int) -> list[Text]:
        drawn = self._draw(self.items[index], width)
        return [drawn] if isinstance(drawn, Text) else drawn

    def text(self, index: int) -> str:
        return " ".join(row.plain for row in self.draw(index, 500))

    def key(self, index: int) -> Hashable:
        return self._key(self.items[index])


class Fitted(Struct):
    """A paragraph whose layout depends on the width."""

    draw: Callable[[int], list[Text]]


Paragraph = Piece | list[Piece] | Fitted
"""A list is a label and its text, which wraps beside it."""


class TextContent(Content):
    has_cursor = False

    def __init__(
        self, title: str = "", paragraphs: Sequence[Paragraph] = (), empty: str = ""
    ) -> None:
        super().__init__(title)
        self.paragraphs = paragraphs
        self.empty = empty

    def __len__(self) -> int:
        return len(self.paragraphs)

    def draw(self, index: int, width: int) -> list[Text]:
        paragraph = self.paragraphs[index]
        if isinstance(paragraph, Fitted):
            return paragraph.draw(width)
        if isinstance(paragraph, list):
            return labelled(paragraph[0], styled(*paragraph[1:]), width)
        return wrap(styled(paragraph), width)

    def text(self, index: int) -> str:
        paragraph = self.paragraphs[index]
        if isinstance(paragraph, str):
            return paragraph
        if isinstance(paragraph, Fitted):
            return " ".join(row.plain for row in paragraph.draw(500))
        if isinstance(paragraph, list):
            return styled(*paragraph).plain
        return styled(paragraph).plain
