"""The diff under review, with its file tree."""

import posixpath

from msgspec import Struct
from rich.text import Text

from workbench.errors import Refused
from workbench.git.diff import FileDiff
from workbench.text import counted
from workbench.tui.changes import Changes
from workbench.tui.content.base import ListSheet, Place, TextSheet
from workbench.tui.content.diff import DiffSheet, counts
from workbench.tui.drawing import fit, ink, spread
from workbench.tui.views.annotated import AnnotatedView

_MORE_LINES = 10


class _Entry(Struct):
    name: str
    depth: int
    file: FileDiff
    """For a folder, its first file."""
    is_folder: bool = False


def _tree(files: list[FileDiff]) -> list[_Entry]:
    entries: list[_Entry] = []
    above: list[str] = []
    for file in files:
        *folders, name = file.path.split("/")
        shared = len(posixpath.commonprefix([above, folders]))
        entries += [_Entry(f"{folders[n]}/", n, file, True) for n in range(shared, len(folders))]
        entries.append(_Entry(name, len(folders), file))
        above = folders
    return entries


class DiffView(AnnotatedView):
    hints = ("comment", "next_section", "mark", "split", "more", "since", "copy")
    slim = True
    side: ListSheet[_Entry]
    _changes: Changes | None = None
    _more: dict[str, int] = {}
    _since_round = False

    def build(self) -> None:
        if self._changes is None:
            self.main, self.side = (
                TextSheet("Diff", empty="Reading…"),
                ListSheet("Files", [], self._draw),
            )
        scene, known, more, since = self.scene, self._changes, self._more, self._since_round
        work, syntax, split = scene.work, self.screen.shell.syntax, self.screen.memory.split

        def load() -> tuple[Changes, DiffSheet]:
            rounds = [each for each in work.state.rounds.values() if each.completed]
            old = rounds[-1].opened.tree if since else work.change.base_tree
            changes = (
                known
                if known and known.between == (old, work.change.tree)
                else Changes(work.repo, old, work.change.tree)
            )
            lines = [
                line
                for path in sorted(changes.files)
                for line in changes.lines(path, more.get(path, 0))
            ]
            title = (
                f"Since round {rounds[-1].number}" if since else f"Diff from {work.change.base[:8]}"
            )
            return changes, DiffSheet(title, lines, syntax, scene.pins, split, self._is_reviewed)

        self.desk.later(load, self._loaded)

    def _loaded(self, loaded: tuple[Changes, DiffSheet]) -> None:
        self._changes, sheet = loaded
        sheet.empty = (
            "Nothing has changed yet. Edits from another terminal appear here as they happen."
        )
        self.main = sheet.following(self.main)
        files = [self._changes.files[path] for path in sheet.files]
        entries = _tree(files)
        self._rows = {each.file.path: row for row, each in enumerate(entries) if not each.is_folder}
        self.side = ListSheet(counted(len(files), "file"), entries, self._draw)
        self.resume()
        self.side.cursor = self._rows[self._file.path] if files else 0
        self.rearrange()

    def _is_reviewed(self, file: FileDiff) -> bool:
        return self.screen.memory.reviewed.get(file.path) == file.blob

    def _draw(self, entry: _Entry, width: int) -> Text:
        indent = " " * min(entry.depth, 8)
        if entry.is_folder:
            return fit(ink(indent, (entry.name, "quiet")), width)
        mark = (
            ("✓ ", "good") if self._is_reviewed(entry.file) else (f"{entry.file.status} ", "quiet")
        )
        return spread(ink(indent, mark, entry.name), counts(entry.file), width)

    @property
    def _file(self) -> FileDiff:
        if not (isinstance(self.main, DiffSheet) and len(self.main)):
            raise Refused("There is no file here.")
        return self.main.line(self.main.cursor).file

    def text_at(self, place: Place) -> str:
        return self._changes.text_at(place) if self._changes else ""

    def cursor_moved(self) -> None:
        if not (isinstance(self.main, DiffSheet) and self.side.current):
            return
        if self.focus == "side":
            self.main.go_to(self.main.files[self.side.current.file.path], above=0)
            self.screen.main.redraw()
        elif self.screen.side.sheet is self.side and self.screen.side.size.area:
            self.screen.side.point_at(self._rows[self._file.path])

    def do_sidebar(self) -> None:
        self.toggle_sidebar()

    def do_open(self) -> None:
        self.screen.activate(self.screen.main)

    def do_split(self) -> None:
        self.screen.memory.split = not self.screen.memory.split
        self.build()

    def do_more(self) -> None:
        path = self._file.path
        self._more = self._more | {path: 2 * self._more.get(path, 0) + _MORE_LINES}
        self.build()

    def do_since(self) -> None:
        if not any(each.completed for each in self.scene.work.state.rounds.values()):
            raise Refused("No round of review is complete yet.")
        self._since_round = not self._since_round
        self.build()

    def do_mark(self) -> None:
        file, marks = self._file, self.screen.memory.reviewed
        before = marks.get(file.path, "")
        marks[file.path] = "" if self._is_reviewed(file) else file.blob
        self.desk.can_undo(f"Marked {file.path}", lambda _: marks.update({file.path: before}))
        assert isinstance(self.main, DiffSheet)
        later = [row for row in self.main.files.values() if row > self.main.cursor]
        if later and self._is_reviewed(file):
            self.main.go_to(later[0], above=0)
            self.side.cursor = self._rows[self._file.path]
        self.rearrange()
