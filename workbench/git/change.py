"""A change: what a tree holds that its base does not."""

from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from workbench.git.file_changes import FileChange, changes_between
from workbench.git.repository import Repository
from workbench.git.working_tree import tree_without


class Change(Struct, frozen=True, dict=True):
    """Both ends are git objects, so nothing that happens on disk can alter it."""

    repo: Repository
    base: str
    """A commit, or a tree where other people's work was merged into one."""
    tree: str
    """In the form that `hash_working_tree` gives."""
    left_out: tuple[str, ...] = ()
    """The plan's own files, which are not code at either end."""

    @cached_property
    def base_tree(self) -> str:
        return self.code_of(self.base)

    @cached_property
    def files(self) -> list[FileChange]:
        return changes_between(self.repo, self.base_tree, self.tree)

    @property
    def paths(self) -> list[str]:
        return [file.path for file in self.files]

    def since(self, base: str) -> "Change":
        """The same tree, against another base."""
        return self if base == self.base else replace(self, base=base)

    def code_of(self, commit: str) -> str:
        """A commit's tree, in a form that can be compared with ours."""
        return tree_without(self.repo, commit, self.left_out)
