"""A plan, line by line, with its criteria's states in the margin and its notes in place."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from rich.text import Text

from workbench.markdown import Document
from workbench.tui.content.base import Place
from workbench.tui.content.markdown import MarkdownLines
from workbench.tui.content.pins import Pin, PinnedSheet
from workbench.tui.drawing import hang, ink, labelled, marked
from workbench.tui.syntax import Syntax

_WIDEST_PROSE = 120


class PlanSheet(PinnedSheet):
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
        self.path, self.document = path, document
        self._states, self._problems = states, problems
        self._markdown = MarkdownLines(syntax)
        self._starts = [block.line for block in document.blocks]
        self.headings = [block for block in document.blocks if block.kind == "heading"]
        self.sections = [block.line - 1 for block in self.headings]
        own = (pin for pin in pins if pin.finding.path == path)
        self.attach((max(min(pin.last_line, len(self)) - 1, 0), pin) for pin in own)

    def __len__(self) -> int:
        return len(self.document.lines)

    def text(self, index: int) -> str:
        return self.document.lines[index]

    def place(self) -> Place:
        return Place(self.path, self.selection.start + 1, self.selection.stop)

    def draw(self, index: int, width: int) -> list[Text]:
        line = index + 1
        state = marked(self._states[line]) if line in self._states else "  "
        margin = ink((f"{line:>{max(len(str(len(self))), 3)}} ", "line"), state)
        room = width - margin.cell_len
        position = bisect_right(self._starts, line) - 1
        rows = [Text()]
        if position >= 0 and line <= (block := self.document.blocks[position]).end:
            wide = block.kind in ("table", "fence")
            rows = self._markdown.draw(
                block, line - block.line, room if wide else min(room, _WIDEST_PROSE)
            )
        if problem := self._problems.get(line):
            rows += labelled(("▲ ", problem[1]), problem, room)
        return hang(margin, rows + self.draw_pins(index, room))
