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
        self.old, self.new = Tree(repo, old), Tree(repo, new)
        paths = [change.path for change in changes_between(repo, old, new)]
        views = (self.old, self.old.shown), (self.new, self.new.shown)
        self.files = {diff.path: diff for diff in diff_views(repo, *views, paths)}

    def lines(self, path: str, more: int = 0) -> list[Line]:
        diff = self.files.get(path) or FileDiff("M", path, path, "", "")
        current = (self.new.shown(path) or "").removesuffix("\n").split("\n") if more else []
        return lines_of(diff, [line.removesuffix("\r") for line in current], more)

    def text_at(self, place: Place) -> str:
        return (self.old if place.removed else self.new).shown(place.path) or ""
