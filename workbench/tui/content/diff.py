"""Diffs, unified or side by side, with notes and findings at their lines."""

import posixpath
from collections.abc import Callable, Hashable, Sequence

from rich.text import Text

from workbench.git.diff import FileDiff
from workbench.text import counted, word_diff
from workbench.tui.content.base import Place
from workbench.tui.content.diff_lines import Line, rows_of
from workbench.tui.content.pins import Pin, PinnedSheet
from workbench.tui.drawing import fit, hang, ink, side_by_side, spread, wrap
from workbench.tui.syntax import Syntax

_TINTS = {"+": "added", "-": "removed"}
_STATUSES = {"A": "new file", "D": "deleted", "R": "renamed", "M": ""}
_LONGEST_COMPARED = 300
_NUMBER_WIDTH = 5


def counts(diff: FileDiff) -> Text:
    return ink(
        (f"+{diff.added}" * bool(diff.added), "good"),
        (f" -{diff.removed}" * bool(diff.removed), "bad"),
    )


class DiffSheet(PinnedSheet):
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
        self._rows, self._split = rows_of(lines, split), split
        self._syntax, self._is_reviewed = syntax, is_reviewed
        signs = [self.line(index).sign for index in range(len(self))]
        self.files = {self.line(i).file.path: i for i, sign in enumerate(signs) if sign == "F"}
        self.sections = [
            i for i in range(1, len(signs)) if signs[i] in "+-" and signs[i - 1] not in "+-"
        ]
        own = [pin for pin in pins if pin.finding.path in self.files]
        self.attach(
            (self.index_of(pin.finding.path, pin.last_line, pin.removed), pin) for pin in own
        )

    def __len__(self) -> int:
        return len(self._rows)

    def line(self, index: int) -> Line:
        left, right = self._rows[index]
        line = right or left
        assert line is not None
        return line

    def index_of(self, path: str, number: int, removed: bool = False) -> int:
        """The row of that line, or the file's heading if it is not shown."""
        for index in range(self.files[path] + 1, len(self)):
            left, right = self._rows[index]
            if (line := (left or right) if removed else right) is None:
                continue
            if line.sign == "F":
                break
            if (
                line.sign in (" -" if removed else " +")
                and (line.old if removed else line.new) == number
            ):
                return index
        return self.files[path]

    def text(self, index: int) -> str:
        if (line := self.line(index)).sign == "F":
            return line.file.path
        return f"{line.text}\n{line.twin}" if self._split and line.twin else line.text

    def key(self, index: int) -> Hashable:
        line = self.line(index)
        return line.file.path, line.text

    def place(self) -> Place | None:
        if not len(self):
            return None
        file = self.line(self.cursor).file
        lines = [line for line in map(self.line, self.selection) if line.file is file]
        if kept := [line.new for line in lines if line.sign in " +"]:
            return Place(file.path, kept[0], kept[-1])
        if gone := [line.old for line in lines if line.sign == "-"]:
            return Place(file.old_path, gone[0], gone[-1], removed=True)
        return Place(file.path, 0, 0)

    def draw(self, index: int, width: int) -> list[Text]:
        line = self.line(index)
        if line.sign == "F":
            rows = [self._heading(line.file, width)]
        elif line.sign == "@":
            rows = [
                fit(
                    ink(
                        (
                            f"{'⋮':>{_NUMBER_WIDTH}}   {counted(line.old, 'line')}  {line.text}",
                            "quiet",
                        )
                    ),
                    width,
                )
            ]
        elif self._split:
            half = (width - 1) // 2
            sides = [
                self._code(each, half, old) if each else []
                for each, old in zip(self._rows[index], (True, False), strict=True)
            ]
            rows = side_by_side(sides, [half, width - half - 1], ink(("│", "line")))
        else:
            rows = self._code(line, width, line.sign == "-")
        return rows + self.draw_pins(index, width, _NUMBER_WIDTH + 1)

    def _heading(self, file: FileDiff, width: int) -> Text:
        name = f"{file.old_path} → {file.path}" if file.status == "R" else file.path
        remarks = [_STATUSES[file.status], file.mode and f"mode {file.mode}"]
        remarks += ["✓ reviewed"] * self._is_reviewed(file)
        left = ink(
            ("━━ ", "line"), (name, "heading"), ("  " + "  ".join(filter(None, remarks)), "quiet")
        )
        return spread(left, counts(file), width)

    def _code(self, line: Line, width: int, old: bool) -> list[Text]:
        code = self._syntax.colour(line.text, posixpath.basename(line.file.path))
        tint = _TINTS.get(line.sign, "")
        if line.twin is not None and max(len(line.twin), len(line.text)) < _LONGEST_COMPARED:
            _mark_words(code, ink(line.twin).plain, f"{tint}-word")
        number = (f"{line.old if old else line.new:>{_NUMBER_WIDTH}} ", "quiet")
        margin = ink(number, (f"{line.sign} ", "bad" if line.sign == "-" else "good"))
        room = width - margin.cell_len
        rows = [fit(row, room) for row in wrap(code, room)]
        for row in rows:
            row.stylize_before(tint)
        return hang(margin, rows)


def _mark_words(code: Text, twin: str, tone: str) -> None:
    pieces = [(kind, text) for kind, text in word_diff(twin, code.plain) if kind != "old"]
    # Where little is shared, the two are different lines and not one line edited.
    if (
        2 * sum(len(text.strip()) for kind, text in pieces if kind == "same")
        < len(code.plain.strip()) / 2
    ):
        return
    position = 0
    for kind, text in pieces:
        if kind == "new":
            code.stylize(tone, position, position + len(text))
        position += len(text)
