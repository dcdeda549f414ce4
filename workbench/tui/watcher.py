"""Notice what another terminal does to the plan, the code or the ledger."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from workbench.authoring.handoff import awaited_plans
from workbench.git.repository import HOME
from workbench.store.config import CONFIG
from workbench.store.gate_file import USUAL_PLACES
from workbench.store.ledger import ledger_name
from workbench.tui.interfaces import Threads
from workbench.tui.subject import Subject

_PAUSE_SECONDS = 0.25
_PAUSE_PER_SECOND_OF_GIT = 3
_STATUS_OPTIONS = ("--porcelain=2", "-z", "--branch", "-uall", "--no-renames", "--no-ahead-behind")
# By the first letter of a row of that status: changed, unmerged or untracked.
_FIELDS_BEFORE_THE_PATH = {"1": 8, "u": 10, "?": 1}


def _stamps(paths: Iterable[Path]) -> list[object]:
    stamps: list[object] = []
    for path in paths:
        with contextlib.suppress(OSError):
            info = os.lstat(path)
            stamps.append((path, info.st_mtime_ns, info.st_ctime_ns, info.st_size))
    return stamps


class Watcher:
    """Calls `on_change` on the keys' thread: once at the start, and then after each change."""

    def __init__(self, subject: Subject, threads: Threads, on_change: Callable[[], None]) -> None:
        self._repo = subject.repo
        self._plan = subject.plan
        self._threads = threads
        self._on_change = on_change
        self._stopped = threading.Event()
        threads.in_thread(self._watch)

    def stop(self) -> None:
        self._stopped.set()

    def _watch(self) -> None:
        seen: object = None
        code: object = None
        next_look_at_code = 0.0
        while not self._stopped.is_set():
            # Asking git is slow in a large repository, and must not take a whole core there.
            started = time.monotonic()
            if started >= next_look_at_code:
                code = self._state_of_code()
                took = time.monotonic() - started
                next_look_at_code = started + took * _PAUSE_PER_SECOND_OF_GIT
            now = (code, _stamps(self._own_files()), awaited_plans(self._repo))
            if now != seen:
                seen = now
                self._threads.from_thread(self._report_change)
            self._stopped.wait(_PAUSE_SECONDS)

    def _report_change(self) -> None:
        if not self._stopped.is_set():
            self._on_change()

    def _own_files(self) -> list[Path]:
        root = self._repo.root
        files = [root / name for name in (CONFIG, *USUAL_PLACES)]
        files.append(self._repo.git_dir / "HEAD")
        if self._plan:
            return [*files, root / self._plan, root / ledger_name(self._plan)]
        # Which of these is the ledger depends on the branch, and that can change.
        return [*files, *sorted((root / HOME / "changes").glob("*"))]

    def _state_of_code(self) -> object:
        status = self._repo.try_git("--no-optional-locks", "status", *_STATUS_OPTIONS) or ""
        paths = []
        for row in status.split("\0"):
            fields = _FIELDS_BEFORE_THE_PATH.get(row[:1])
            if fields:
                paths.append(self._repo.root / row.split(" ", fields)[-1])
        return status, _stamps(paths)
