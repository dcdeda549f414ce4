"""A temporary index, so that the user's own is never touched."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from workbench.git.repository import Repository, join_paths

# Whatever the user's settings say, this index stands alone and takes in every file.
_SCRATCH_SETTINGS = (
    *("-c", "core.splitIndex=false"),
    *("-c", "core.safecrlf=false"),
    *("-c", "core.ignoreStat=false"),
)


class ScratchIndex:
    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.folder = tempfile.TemporaryDirectory(prefix="workbench-")
        self.path = Path(self.folder.name, "index")

    def __enter__(self) -> "ScratchIndex":
        return self

    def __exit__(self, *_: object) -> None:
        self.folder.cleanup()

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
