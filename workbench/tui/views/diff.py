"""The diff under review, with its file tree."""

import posixpath

from msgspec import Struct
from rich.text import Text

from workbench.errors import Refused
from workbench.git.diff import FileDiff
from workbench.store.review_history import Round
from workbench.text import counted
from workbench.tui.changes import Changes, changes_for
from workbench.tui.content.base import ListContent, Place, TextContent
from workbench.tui.content.diff import DiffContent, line_counts
from workbench.tui.drawing import fit, spread, styled
from workbench.tui.names import PaneName, ViewName
from workbench.tui.views.annotated import AnnotatedView
from workbench.tui.views.base import ViewHost

_MORE_LINES = 10
_DEEPEST_INDENT = 8
_NO_CHANGE = "Nothing has changed yet. Edits from another terminal appear here as they happen."


class _Entry(Struct):
    name: str
    depth: int
    file: FileDiff
    """For a folder, its first file."""
    is_folder: bool = False


def _tree(files: list[FileDiff]) -> list[_Entry]:
    entries: list[_Entry] = []
    folders_above: list[str] = []
    for file in files:
        *folders, name = file.path.split("/")
        shared = len(posixpath.commonprefix([folders_above, folders]))
        for depth in range(shared, len(folders)):
            entries.append(_Entry(f"{folders[depth]}/", depth, file, is_folder=True))
        entries.append(_Entry(name, len(folders), file))
        folders_above = folders
    return entries


class DiffView(AnnotatedView):
    name = ViewName.DIFF
    hints = ("comment", "next_section", "mark", "split", "more", "since", "copy")
    has_sidebar = True
    side: ListContent[_Entry]

    def __init__(self, host: ViewHost) -> None:
        super().__init__(host)
        self.main = TextContent("Diff", empty="Reading…")
        self.side = ListContent("Files", [], self._draw_entry)
        self._changes: Changes | None = None
        self._row_in_tree: dict[str, int] = {}
        self._more_context: dict[str, int] = {}
        self._is_since_round = False

    def build(self) -> None:
        # The job runs in another thread, so it gets the settings as they are now.
        model = self.model
        known = self._changes
        more_context = dict(self._more_context)
        since = self._last_complete_round() if self._is_since_round else None
        split = self.host.memory.split
        syntax = self.host.application.syntax

        def load() -> tuple[Changes, DiffContent]:
            change = model.work.change
            if since:
                old = since.opened.tree
                title = f"Since round {since.number}"
            else:
                old = change.base_tree
                title = f"Diff from {change.base[:8]}"
            changes = changes_for(change.repo, old, change.tree, known)
            lines = []
            for path in sorted(changes.files):
                lines += changes.lines(path, more_context.get(path, 0))
            return changes, DiffContent(title, lines, syntax, model.pins, split, self._is_reviewed)

        self.host.tasks.submit(load, lambda loaded: self._show(*loaded))

    def _last_complete_round(self) -> Round | None:
        rounds = reversed(self.model.work.state.rounds.values())
        return next((round_ for round_ in rounds if round_.completed), None)

    def _show(self, changes: Changes, content: DiffContent) -> None:
        self._changes = changes
        content.empty = _NO_CHANGE
        self.main = content.following(self.main)
        files = [changes.files[path] for path in content.files]
        entries = _tree(files)
        self._row_in_tree = {
            entry.file.path: row for row, entry in enumerate(entries) if not entry.is_folder
        }
        self.side = ListContent(counted(len(files), "file"), entries, self._draw_entry)
        self.resume()
        if files:
            self.side.cursor = self._row_in_tree[self._file.path]
        self.rearrange()

    def _is_reviewed(self, file: FileDiff) -> bool:
        return self.host.memory.reviewed.get(file.path) == file.blob

    def _draw_entry(self, entry: _Entry, width: int) -> Text:
        indent = " " * min(entry.depth, _DEEPEST_INDENT)
        if entry.is_folder:
            return fit(styled(indent, (entry.name, "quiet")), width)
        mark = (f"{entry.file.status} ", "quiet")
        if self._is_reviewed(entry.file):
            mark = ("✓ ", "good")
        return spread(styled(indent, mark, entry.name), line_counts(entry.file), width)

    @property
    def _diff(self) -> DiffContent:
        if not (isinstance(self.main, DiffContent) and len(self.main)):
            raise Refused("There is no file here.")
        return self.main

    @property
    def _file(self) -> FileDiff:
        diff = self._diff
        return diff.line(diff.cursor).file

    def text_at(self, place: Place) -> str:
        if self._changes:
            return self._changes.text_at(place)
        return ""

    def cursor_moved(self) -> None:
        entry = self.side.current
        if entry is None:
            return
        if self.focus is PaneName.SIDE:
            self._diff.go_to(self._diff.files[entry.file.path], above=0)
            self.host.main.redraw()
        elif self.host.side.content is self.side and self.host.side.size.area:
            self.host.side.point_at(self._row_in_tree[self._file.path])

    def do_sidebar(self) -> None:
        self.toggle_sidebar()

    def do_split(self) -> None:
        self.host.memory.split = not self.host.memory.split
        self.build()

    def do_more(self) -> None:
        path = self._file.path
        self._more_context[path] = 2 * self._more_context.get(path, 0) + _MORE_LINES
        self.build()

    def do_since(self) -> None:
        if self._last_complete_round() is None:
            raise Refused("No round of review is complete yet.")
        self._is_since_round = not self._is_since_round
        self.build()

    def do_mark(self) -> None:
        file = self._file
        marks = self.host.memory.reviewed
        before = marks.get(file.path, "")
        self.host.undo_stack.push(
            f"Marked {file.path}", lambda _: marks.update({file.path: before})
        )
        if self._is_reviewed(file):
            marks[file.path] = ""
        else:
            marks[file.path] = file.blob
            self._go_to_next_file()
        self.rearrange()

    def _go_to_next_file(self) -> None:
        diff = self._diff
        later = [row for row in diff.files.values() if row > diff.cursor]
        if later:
            diff.go_to(later[0], above=0)
            self.side.cursor = self._row_in_tree[self._file.path]
