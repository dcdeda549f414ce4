"""End the programs that we started, even if we are killed and cannot."""

import contextlib
import functools
import os
import subprocess
import threading
from collections.abc import Iterator

# Each line lists the groups that are running. The pipe ends when we do.
_WATCHER = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups'
_groups: set[int] = set()
_lock = threading.Lock()


@contextlib.contextmanager
def killed_with_us(group: int) -> Iterator[None]:
    with _lock:
        _groups.add(group)
        _tell_watcher()
    try:
        yield
    finally:
        with _lock:
            _groups.discard(group)
            _tell_watcher()


def _tell_watcher() -> None:
    _, pipe = _watcher()
    with contextlib.suppress(BrokenPipeError):
        os.write(pipe, " ".join(f"-{group}" for group in _groups).encode() + b"\n")


@functools.cache
def _watcher() -> tuple[subprocess.Popen[bytes], int]:
    theirs, ours = os.pipe()
    process = subprocess.Popen(
        ["/bin/sh", "-c", _WATCHER],
        cwd="/",
        stdin=theirs,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    os.close(theirs)
    return process, ours
