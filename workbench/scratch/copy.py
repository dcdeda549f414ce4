"""A folder that holds one tree after another, as a git repository of its own."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from workbench.git.entries import all_entries
from workbench.git.repository import Repository, run_git
from workbench.git.trees import SUBMODULE
from workbench.scratch.ignored import IgnoredFiles
from workbench.scratch_folders import scratch_folder
from workbench.text import digest

_MOST_NEIGHBOURS = 500
_WHOLE_CHECKOUT = (
    *("-c", "core.sparseCheckout=false"),
    *("-c", "checkout.workers=0"),
    *("-c", "core.splitIndex=false"),
    *("-c", "core.fsmonitor=false"),
    *("-c", "core.ignoreStat=false"),
    *("-c", "submodule.recurse=false"),
)


class ScratchCopy:
    def __init__(self, repo: Repository, folder: Path, with_ignored_files: bool) -> None:
        self.repo = repo
        self.folder = folder
        """For whatever else a run needs. It is removed with the copy."""
        self.root = folder / "beside" / repo.root.name
        self.ignored = IgnoredFiles(repo) if with_ignored_files else None
        self.root.mkdir(parents=True)
        self._link_neighbours()
        self._make_repository()

    def check_out(self, tree: str, head: str | None) -> None:
        """Nothing that an earlier run left stays, but for what `setup` installed."""
        if head:
            (self.root / ".git" / "HEAD").write_text(f"{head}\n")
        _check_out(self.repo, tree, self.root, self.root / ".git" / "index")
        self._git("clean", "-ffdqx" if self.ignored else "-ffdq")
        if self.ignored:
            self.ignored.furnish(self.root)
        if (self.repo.root / "target" / "CACHEDIR.TAG").exists():
            self._link_build_folder()

    @property
    def build_folder(self) -> Path:
        """Cargo's, kept between runs. It trusts modification times, so no two copies share one."""
        return self.repo.private / "builds" / self.folder.name

    def _link_build_folder(self) -> None:
        self.build_folder.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError):
            (self.root / "target").symlink_to(self.build_folder)

    def _link_neighbours(self) -> None:
        """So that `../library` means what it does in the project."""
        parent = self.repo.root.parent
        with contextlib.suppress(PermissionError):
            names = {path.name for path in parent.iterdir()} - {self.root.name, ".git"}
            if len(names) <= _MOST_NEIGHBOURS:
                for name in names:
                    if not self.folder.is_relative_to(parent / name):
                        (self.root.parent / name).symlink_to(parent / name)

    def _make_repository(self) -> None:
        """It reads the project's objects, and can write to none of them."""
        algorithm = "sha256" if len(self.repo.empty_tree) == 64 else "sha1"
        self._git("init", "--quiet", "--template=", f"--object-format={algorithm}")
        ours, theirs = self.root / ".git", self.repo.private.parent
        (ours / "objects" / "info" / "alternates").write_text(f"{theirs / 'objects'}\n")
        refs = run_git(self.repo.root, "for-each-ref", "--format=%(objectname) %(refname)")
        (ours / "packed-refs").write_bytes(refs)
        if (theirs / "shallow").exists():
            shutil.copy(theirs / "shallow", ours)

    def _git(self, *arguments: str) -> None:
        # Named outright, since a git hook's environment names the project's own.
        where = _places(self.root, self.root / ".git" / "index")
        run_git(self.root, *arguments, env={**where, "GIT_DIR": str(self.root / ".git")})


@contextlib.contextmanager
def scratch_copy(repo: Repository, with_ignored_files: bool) -> Iterator[ScratchCopy]:
    with scratch_folder(f"copy-{digest(str(repo.root))[:8]}") as folder:
        yield ScratchCopy(repo, folder, with_ignored_files)


def _places(root: Path, index: Path) -> dict[str, str]:
    return {"GIT_WORK_TREE": str(root), "GIT_INDEX_FILE": str(index)}


def _check_out(repo: Repository, tree: str, root: Path, index: Path) -> None:
    """Through the project's own repository, whose settings name its filters and line endings."""
    env = {**_places(root, index), "GIT_DIR": str(repo.git_dir)}
    run_git(root, *_WHOLE_CHECKOUT, "read-tree", "--reset", "-u", tree, env=env)
    if not (root / ".gitmodules").exists():
        return
    for path, entry in all_entries(repo, tree).items():
        mode, commit = entry.split()
        if mode == SUBMODULE and (repo.root / path / ".git").exists():
            (root / path).mkdir(parents=True, exist_ok=True)
            own_index = index.with_name(f"{index.name}-{digest(path)[:8]}")
            _check_out(Repository(repo.root / path), commit, root / path, own_index)
