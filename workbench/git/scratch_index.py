"""A temporary index, so that the user's own is never touched."""

import contextlib
from collections.abc import Mapping

from workbench.git.repository import Repository, join_paths
from workbench.scratch_folders import scratch_folder

# Whatever the user's settings say, this index stands alone and takes in every file.
_SCRATCH_SETTINGS = (
    *("-c", "core.splitIndex=false"),
    *("-c", "core.safecrlf=false"),
    *("-c", "core.ignoreStat=false"),
)


class ScratchIndex:
    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self._cleanup = contextlib.ExitStack()
        self.path = self._cleanup.enter_context(scratch_folder("index")) / "index"

    def __enter__(self) -> "ScratchIndex":
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def git(self, *args: str, stdin: bytes = b"") -> str:
        env = {"GIT_INDEX_FILE": str(self.path)}
        return self.repo.git(*_SCRATCH_SETTINGS, *args, stdin=stdin, env=env)

    def write_with(self, files: Mapping[str, tuple[str, str]]) -> str:
        """`files` maps each path to its mode and blob."""
        rows = [f"{mode} {blob}\t{path}" for path, (mode, blob) in files.items()]
        self.git("update-index", "-z", "--index-info", stdin=join_paths(rows))
        return self.git("write-tree")

    def write_without(self, paths: list[str]) -> str:
        if paths:
            self.git("update-index", "--force-remove", "-z", "--stdin", stdin=join_paths(paths))
        return self.git("write-tree")
