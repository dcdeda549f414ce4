"""Temporary folders that a killed workbench cannot leave behind for long."""

import contextlib
import fcntl
import functools
import itertools
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

_PREFIX = f"workbench-{os.getuid()}-"


@contextlib.contextmanager
def scratch_folder(name: str) -> Iterator[Path]:
    """Empty, and ours while we hold its lock.

    The same name gives the same path whenever that is free, since build caches are keyed by path.
    """
    _clear_abandoned()
    for number in itertools.count():
        folder = _parent() / f"{_PREFIX}{name}-{number}"
        with contextlib.suppress(FileExistsError):
            folder.mkdir(mode=0o700)
        with _locked(folder) as is_ours:
            if not is_ours:
                continue
            if any(folder.iterdir()):
                _remove(folder)
                continue
            try:
                yield folder
            finally:
                _remove(folder)
            return


def _remove(folder: Path) -> None:
    """Even if a test left parts of it read-only. Links are never followed.

    It goes in one attempt: the moment that it is gone, its name may be another process's.
    """
    for parent, names, _ in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            if not path.is_symlink():
                with contextlib.suppress(OSError):
                    path.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)


@functools.cache
def _parent() -> Path:
    return Path(tempfile.gettempdir()).resolve()


@functools.cache
def _clear_abandoned() -> None:
    for folder in _parent().glob(f"{_PREFIX}*"):
        with _locked(folder) as is_ours:
            if is_ours:
                _remove(folder)


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    """False if another process holds it, has just removed it, or it is another user's."""
    with contextlib.ExitStack() as stack:
        try:
            handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            stack.callback(os.close, handle)
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            opened = os.fstat(handle)
            is_ours = opened.st_uid == os.getuid() and os.path.samestat(opened, folder.lstat())
        except (FileNotFoundError, NotADirectoryError, PermissionError, BlockingIOError):
            is_ours = False
        yield is_ours
