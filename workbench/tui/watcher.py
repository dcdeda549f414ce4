"""Notice what another terminal does to the plan, the code or the ledger."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from workbench.authoring.handoff import awaited_plans
from workbench.git.repository import HOME, Repository
from workbench.store.gate_file import USUAL_PLACES
from workbench.store.ledger import ledger_name

_PAUSE_SECONDS = 0.25
_PAUSE_PER_SECOND_OF_GIT = 3


def _stamps(paths: Iterable[Path]) -> list[object]:
    stamps: list[object] = []
    for path in paths:
        with contextlib.suppress(OSError):
            info = os.lstat(path)
            stamps.append((path, info.st_mtime_ns, info.st_ctime_ns, info.st_size))
    return stamps


class Watcher:
    def __init__(self, repo: Repository, plan: str, on_change: Callable[[], None]) -> None:
        self._repo, self._on_change = repo, on_change
        names = (plan, ledger_name(plan), f"{HOME}/config.yaml", *USUAL_PLACES)
        self._own = [*(repo.root / name for name in names), repo.git_dir / "HEAD"]
        self._stopped = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _watch(self) -> None:
        seen: object = None
        code: object = None
        next_look_at_code = 0.0
        while not self._stopped.is_set():
            # Asking git is slow in a large repository, and must not take a whole core there.
            if (started := time.monotonic()) >= next_look_at_code:
                code = self._code()
                next_look_at_code = (
                    started + (time.monotonic() - started) * _PAUSE_PER_SECOND_OF_GIT
                )
            now = (code, _stamps(self._own), awaited_plans(self._repo))
            if now != seen:
                seen = now
                self._on_change()
            self._stopped.wait(_PAUSE_SECONDS)

    def _code(self) -> object:
        options = ("--porcelain=2", "-z", "--branch", "-uall", "--no-renames", "--no-ahead-behind")
        status = self._repo.try_git("--no-optional-locks", "status", *options) or ""
        fields = {"1": 8, "u": 10, "?": 1}
        rows = (row for row in status.split("\0") if row[:1] in fields)
        return status, _stamps(self._repo.root / row.split(" ", fields[row[0]])[-1] for row in rows)
