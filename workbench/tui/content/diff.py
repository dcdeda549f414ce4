"""Diffs, unified or side by side, with notes and findings at their lines."""

import posixpath
from collections.abc import Callable, Hashable, Sequence

from rich.text import Text

from workbench.git.diff import FileDiff
from workbench.text import counted, word_diff
from workbench.tui.content.base import Place
from workbench.tui.content.diff_lines import GAP, HEADING, Line, rows_of
from workbench.tui.content.pins import Pin, PinnedContent
from workbench.tui.drawing import fit, hang, side_by_side, spread, styled, wrap
from workbench.tui.syntax import Syntax

_TINTS = {"+": "added", "-": "removed"}
_STATUSES = {"A": "new file", "D": "deleted", "R": "renamed"}
_LONGEST_COMPARED = 300
_NUMBER_WIDTH = 5


def line_counts(diff: FileDiff) -> Text:
    text = Text()
    if diff.added:
        text.append(f"+{diff.added}", "good")
    if diff.removed:
        text.append(f" -{diff.removed}", "bad")
    return text


class DiffContent(PinnedContent):
    def __init__(
        self,
        title: str,
        lines: list[Line],
        syntax: Syntax,
        pins: Sequence[Pin] = (),
        split: bool = False,
        is_reviewed: Callable[[FileDiff], bool] = lambda _: False,
    ) -> None:
        super().__init__(title)
        self._rows = rows_of(lines, split)
        self._split = split
        self._syntax = syntax
        self._is_reviewed = is_reviewed
        self.files: dict[str, int] = {}
        """The row of each file's heading."""
        self._find_files_and_hunks()
        self.attach((self._row_of(pin), pin) for pin in pins if pin.finding.path in self.files)

    def _find_files_and_hunks(self) -> None:
        hunks = []
        was_changed = False
        for index in range(len(self)):
            line = self.line(index)
            is_changed = line.sign in "+-"
            if line.sign == HEADING:
                self.files[line.file.path] = index
            elif is_changed and not was_changed:
                hunks.append(index)
            was_changed = is_changed
        self.sections = hunks

    def __len__(self) -> int:
        return len(self._rows)

    def line(self, index: int) -> Line:
        left, right = self._rows[index]
        line = right or left
        assert line is not None
        return line

    def _row_of(self, pin: Pin) -> int:
        """The row of its last line, or its file's heading if that line is not shown."""
        heading = self.files[pin.finding.path]
        number = pin.last_line
        for index in range(heading + 1, len(self)):
            left, right = self._rows[index]
            line = (left or right) if pin.removed else right
            if line is None:
                continue
            if line.sign == HEADING:
                break
            if pin.removed:
                if line.old == number and line.sign in " -":
                    return index
            elif line.new == number and line.sign in " +":
                return index
        return heading

    def text(self, index: int) -> str:
        line = self.line(index)
        if line.sign == HEADING:
            return line.file.path
        if self._split and line.twin:
            return f"{line.text}\n{line.twin}"
        return line.text

    def key(self, index: int) -> Hashable:
        line = self.line(index)
        return line.file.path, line.text

    def place(self) -> Place | None:
        if not len(self):
            return None
        file = self.line(self.cursor).file
        lines = [line for line in map(self.line, self.selection) if line.file is file]
        kept = [line.new for line in lines if line.sign in " +"]
        if kept:
            return Place(file.path, kept[0], kept[-1])
        removed = [line.old for line in lines if line.sign == "-"]
        if removed:
            return Place(file.old_path, removed[0], removed[-1], removed=True)
        return Place(file.path, 0, 0)

    def draw(self, index: int, width: int) -> list[Text]:
        line = self.line(index)
        if line.sign == HEADING:
            rows = [self._draw_heading(line.file, width)]
        elif line.sign == GAP:
            gap = f"{'⋮':>{_NUMBER_WIDTH}}   {counted(line.old, 'line')}  {line.text}"
            rows = [fit(styled((gap, "quiet")), width)]
        elif self._split:
            rows = self._draw_both_sides(index, width)
        elif line.sign == "-":
            rows = self._draw_code(line, width, line.old)
        else:
            rows = self._draw_code(line, width, line.new)
        return rows + self.draw_pins(index, width, _NUMBER_WIDTH + 1)

    def _draw_heading(self, file: FileDiff, width: int) -> Text:
        name = file.path
        if file.status == "R":
            name = f"{file.old_path} → {file.path}"
        remarks = []
        if file.status in _STATUSES:
            remarks.append(_STATUSES[file.status])
        if file.mode:
            remarks.append(f"mode {file.mode}")
        if self._is_reviewed(file):
            remarks.append("✓ reviewed")
        left = styled(("━━ ", "line"), (name, "heading"), ("  " + "  ".join(remarks), "quiet"))
        return spread(left, line_counts(file), width)

    def _draw_both_sides(self, index: int, width: int) -> list[Text]:
        old, new = self._rows[index]
        half = (width - 1) // 2
        left = self._draw_code(old, half, old.old) if old else []
        right = self._draw_code(new, half, new.new) if new else []
        return side_by_side([left, right], [half, width - half - 1], styled(("│", "line")))

    def _draw_code(self, line: Line, width: int, number: int) -> list[Text]:
        code = self._syntax.colour(line.text, posixpath.basename(line.file.path))
        tint = _TINTS.get(line.sign, "")
        if line.twin is not None and max(len(line.twin), len(line.text)) < _LONGEST_COMPARED:
            _mark_words(code, styled(line.twin).plain, f"{tint}-word")
        sign = (f"{line.sign} ", "bad" if line.sign == "-" else "good")
        margin = styled((f"{number:>{_NUMBER_WIDTH}} ", "quiet"), sign)
        room = width - margin.cell_len
        rows = [fit(row, room) for row in wrap(code, room)]
        for row in rows:
            row.stylize_before(tint)
        return hang(margin, rows)


def _mark_words(code: Text, twin: str, tone: str) -> None:
    pieces = [(kind, text) for kind, text in word_diff(twin, code.plain) if kind != "old"]
    shared = sum(len(text.strip()) for kind, text in pieces if kind == "same")
    # Where little is shared, the two are different lines and not one line edited.
    if shared < len(code.plain.strip()) / 4:
        return
    position = 0
    for kind, text in pieces:
        if kind == "new":
            code.stylize(tone, position, position + len(text))
        position += len(text)
