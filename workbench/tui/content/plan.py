"""A plan, line by line, with its criteria's states in the margin and its notes in place."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from rich.text import Text

from workbench.markdown import Document
from workbench.tui.content.base import Place
from workbench.tui.content.markdown import MarkdownLines
from workbench.tui.content.pins import Pin, PinnedContent
from workbench.tui.drawing import hang, labelled, marked, styled
from workbench.tui.syntax import Syntax

_WIDEST_PROSE = 120


class PlanContent(PinnedContent):
    def __init__(
        self,
        path: str,
        document: Document,
        syntax: Syntax,
        pins: Sequence[Pin] = (),
        states: Mapping[int, str] = {},
        problems: Mapping[int, tuple[str, str]] = {},
    ) -> None:
        """`states` and `problems` are by line; a problem is its message and its tone."""
        super().__init__(path)
        self.path = path
        self.document = document
        self._states = states
        self._problems = problems
        self._markdown = MarkdownLines(syntax)
        self._starts = [block.line for block in document.blocks]
        self.headings = [block for block in document.blocks if block.kind == "heading"]
        self.sections = [block.line - 1 for block in self.headings]
        own = (pin for pin in pins if pin.finding.path == path)
        self.attach((self._nearest_item(pin.last_line - 1), pin) for pin in own)

    def __len__(self) -> int:
        return len(self.document.lines)

    def text(self, index: int) -> str:
        return self.document.lines[index]

    def place(self) -> Place:
        return Place(self.path, self.selection.start + 1, self.selection.stop)

    def draw(self, index: int, width: int) -> list[Text]:
        line = index + 1
        state = marked(self._states[line]) if line in self._states else "  "
        digits = max(len(str(len(self))), 3)
        margin = styled((f"{line:>{digits}} ", "line"), state)
        room = width - margin.cell_len
        rows = self._draw_markdown(line, room)
        if line in self._problems:
            message, tone = self._problems[line]
            rows += labelled(("▲ ", tone), (message, tone), room)
        return hang(margin, rows + self.draw_pins(index, room))

    def _draw_markdown(self, line: int, width: int) -> list[Text]:
        position = bisect_right(self._starts, line) - 1
        if position < 0 or line > self.document.blocks[position].end:
            return [Text()]
        block = self.document.blocks[position]
        if block.kind not in ("table", "fence"):
            width = min(width, _WIDEST_PROSE)
        return self._markdown.draw(block, line - block.line, width)
