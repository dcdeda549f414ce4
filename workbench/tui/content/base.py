"""A sheet is a long list of items, each drawn only when it is on screen."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, Self, TypeVar

from msgspec import Struct
from rich.text import Text

from workbench.tui.drawing import Piece, ink, labelled, wrap

T = TypeVar("T")


class Place(Struct):
    """Lines of a file, numbered from 1."""

    path: str
    first: int
    last: int
    removed: bool = False


class Sheet:
    has_cursor = True
    empty = ""
    """What to say, and do, when there are no items."""

    def __init__(self, title: str = "") -> None:
        self.title = title
        self.cursor = self.top = self.skipped = 0
        """`skipped` counts the rows of the top item that are above the pane."""
        self.range_start: int | None = None
        self.sections: Sequence[int] = ()
        self.pinned: Sequence[int] = ()

    def __len__(self) -> int:
        raise NotImplementedError

    def __bool__(self) -> bool:
        return True

    def draw(self, index: int, width: int) -> list[Text]:
        raise NotImplementedError

    def text(self, index: int) -> str:
        """What a search looks at."""
        raise NotImplementedError

    def key(self, index: int) -> Hashable:
        return self.text(index)

    def place(self) -> Place | None:
        return None

    @property
    def selection(self) -> range:
        start = self.cursor if self.range_start is None else self.range_start
        return range(min(start, self.cursor), max(start, self.cursor) + 1)

    def go_to(self, index: int, above: int = 3) -> None:
        self.cursor = max(min(index, len(self) - 1), 0)
        self.top, self.skipped = max(self.cursor - above, 0), 0

    def following(self, old: "Sheet") -> Self:
        """Take over from an earlier version, with the cursor on the same text."""
        if not (len(old) and len(self)):
            return self
        # A blank line says nothing about where it is; the nearest text above it does.
        marker = next((i for i in range(old.cursor, -1, -1) if old.text(i).strip()), old.cursor)
        wanted = old.key(marker)
        if marker < len(self) and self.key(marker) == wanted and len(self) == len(old):
            shift = 0
        else:
            same = [index - marker for index in range(len(self)) if self.key(index) == wanted]
            grown = len(self) - len(old)
            shift = min(same, key=lambda by: min(abs(by), abs(by - grown)), default=0)
        last = len(self) - 1
        self.cursor = max(min(old.cursor + shift, last), 0)
        self.top, self.skipped = max(min(old.top + shift, self.cursor), 0), old.skipped
        if old.range_start is not None:
            self.range_start = max(min(old.range_start + shift, last), 0)
        return self


class ListSheet(Sheet, Generic[T]):
    def __init__(
        self,
        title: str,
        items: Sequence[T],
        draw: Callable[[T, int], Text | list[Text]],
        key: Callable[[T], Hashable] = str,
        empty: str = "",
    ) -> None:
        super().__init__(title)
        self.items, self._draw, self._key, self.empty = items, draw, key, empty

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


Paragraph = Piece | list[Piece]
"""A list is a label and its text, which wraps beside it."""


class TextSheet(Sheet):
    has_cursor = False

    def __init__(
        self, title: str = "", paragraphs: Sequence[Paragraph] = (), empty: str = ""
    ) -> None:
        super().__init__(title)
        self.paragraphs, self.empty = paragraphs, empty

    def __len__(self) -> int:
        return len(self.paragraphs)

    def draw(self, index: int, width: int) -> list[Text]:
        if isinstance(paragraph := self.paragraphs[index], list):
            return labelled(paragraph[0], ink(*paragraph[1:]), width)
        return wrap(ink(paragraph), width)

    def text(self, index: int) -> str:
        paragraph = self.paragraphs[index]
        if isinstance(paragraph, str):
            return paragraph
        return ink(*paragraph if isinstance(paragraph, list) else [paragraph]).plain
