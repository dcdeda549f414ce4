"""Give a copy what git ignores and tests need: installed packages, generated code, local data."""

import os
import shutil
from pathlib import Path

from workbench.git.repository import HOME, Repository, run_git, split_paths
from workbench.scratch.packages import mirror_node_modules, overlay_virtualenv, relink

MOST_FILES = 5_000
MOST_BYTES = 200_000_000
_NEVER_COPIED = {HOME, "__pycache__", ".tox", ".nox", ".cache", ".next", ".turbo", ".nx", ".gradle"}
_NEVER_COPIED |= {"htmlcov", "coverage", ".coverage", ".hypothesis", ".idea", ".direnv"}
# A cache, another checkout, and a build that is tied to the project's own path.
_SIGNS_OF_NO_USE = ("CACHEDIR.TAG", ".git", "CMakeCache.txt")


class IgnoredFiles:
    def __init__(self, repo: Repository) -> None:
        self.root = repo.root
        self.too_large: list[str] = []
        self._virtualenvs: list[Path] = []
        self._node_modules: list[Path] = []
        self._files: list[Path] = []
        self._bytes = 0
        listing = run_git(repo.root, "ls-files", "-zoi", "--exclude-standard", "--directory")
        last_folder = "\0"
        for name in sorted(split_paths(listing)):
            if not name.startswith(last_folder):
                self._take(name)
                last_folder = name if name.endswith("/") else last_folder

    def _take(self, name: str) -> None:
        """All of it, or none of it."""
        files, size = len(self._files), self._bytes
        if not self._walk(self.root / name, files + MOST_FILES):
            del self._files[files:]
            self._bytes = size
            self.too_large.append(name)

    def _walk(self, path: Path, most_files: int) -> bool:
        """False once it is past a limit."""
        if path.name in _NEVER_COPIED or not os.access(path, os.R_OK):
            return True
        if (path / "pyvenv.cfg").exists():
            self._virtualenvs.append(path)
        elif path.name == "node_modules" and path.is_dir():
            self._node_modules.append(path)
        elif path.is_symlink() or path.is_file():
            self._files.append(path)
            self._bytes += path.lstat().st_size
        elif path.is_dir() and not any((path / sign).exists() for sign in _SIGNS_OF_NO_USE):
            return all(self._walk(child, most_files) for child in path.iterdir())
        return len(self._files) <= most_files and self._bytes <= MOST_BYTES

    def furnish(self, copy: Path) -> None:
        """Files keep their times, so that a build takes them for older than the sources."""
        for source, target in self._vacant(self._files, copy):
            if source.is_symlink():
                relink(source, target, self.root, copy)
            elif source.exists():
                shutil.copy2(source, target)
        self.lend_packages(copy)

    def lend_packages(self, copy: Path) -> None:
        for source, target in self._vacant(self._virtualenvs, copy):
            overlay_virtualenv(source, target)
        for source, target in self._vacant(self._node_modules, copy):
            mirror_node_modules(source, target, self.root, copy)

    def _vacant(self, sources: list[Path], copy: Path) -> list[tuple[Path, Path]]:
        pairs = []
        for source in sources:
            target = copy / source.relative_to(self.root)
            if not os.path.lexists(target) and make_way_for(target, copy):
                pairs.append((source, target))
        return pairs


def make_way_for(target: Path, copy: Path) -> bool:
    """False if a file, or a link out of the copy, stands where its folder must be."""
    if not target.parent.resolve().is_relative_to(copy):
        return False
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        return False
    return True
