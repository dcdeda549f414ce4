"""The diff as a person sees it: whole, where a reviewer's is filtered."""

from workbench.git.diff import FileDiff, diff_views
from workbench.git.file_changes import changes_between
from workbench.git.repository import Repository
from workbench.git.trees import Tree
from workbench.tui.content.base import Place
from workbench.tui.content.diff_lines import Line, lines_of


class Changes:
    def __init__(self, repo: Repository, old: str, new: str) -> None:
        self.between = (old, new)
        self._old = Tree(repo, old)
        self._new = Tree(repo, new)
        paths = [change.path for change in changes_between(repo, old, new)]
        diffs = diff_views(repo, (self._old, self._old.shown), (self._new, self._new.shown), paths)
        self.files = {diff.path: diff for diff in diffs}

    def lines(self, path: str, more: int = 0) -> list[Line]:
        """With `more` lines of context than a diff has."""
        diff = self.files.get(path) or FileDiff("M", path, path, "", "")
        if not more:
            return lines_of(diff)
        text = (self._new.shown(path) or "").removesuffix("\n")
        return lines_of(diff, [line.removesuffix("\r") for line in text.split("\n")], more)

    def text_at(self, place: Place) -> str:
        tree = self._old if place.removed else self._new
        return tree.shown(place.path) or ""


def changes_for(repo: Repository, old: str, new: str, known: Changes | None) -> Changes:
    """`known` is used again if it is between the same two trees."""
    if known and known.between == (old, new):
        return known
    return Changes(repo, old, new)
