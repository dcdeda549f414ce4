"""The one error boundary: what the command line, the screen, its worker and the hooks all say."""

import contextlib
import os
import sys
import time
from pathlib import Path

from msgspec import Struct

from workbench.errors import Incomplete, WorkbenchError

BUG = 4
INTERRUPTED = 130
_LOGS_KEPT = 20


class Failure(Struct, frozen=True):
    message: str
    exit_code: int


def explain(error: BaseException) -> Failure:
    """Anything unexpected is a bug of ours, and its traceback is logged."""
    if isinstance(error, KeyboardInterrupt):
        return Failure("Interrupted.", INTERRUPTED)
    if isinstance(error, WorkbenchError):
        return Failure(str(error), error.exit_code)
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        message = f"{place}{error.strerror or error}. Put that right, and run again."
        return Failure(message, Incomplete.exit_code)
    import traceback

    return report_bug(repr(error), "".join(traceback.format_exception(error)))


def report_bug(summary: str, details: str) -> Failure:
    from workbench.store.secrets import redact

    summary, details = redact(summary), redact(details)
    if os.environ.get("WORKBENCH_TRACEBACK"):
        print(details, file=sys.stderr)
    try:
        where = f"The details are in {_write_log(details)}"
    except OSError as error:
        where = f"It could not be logged ({error.strerror}); WORKBENCH_TRACEBACK=1 shows where."
    return Failure(f"A bug in the workbench: {summary}. {where}", BUG)


def _write_log(details: str) -> Path:
    import platformdirs

    folder = platformdirs.user_log_path("workbench")
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"bug-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.log"
    # A bug in a hook recurs at every tool call, and must not fill the disk.
    newest_first = sorted(folder.glob("bug-*.log"), reverse=True)
    for old in newest_first[_LOGS_KEPT - 1 :]:
        with contextlib.suppress(FileNotFoundError):
            old.unlink()
    path.write_text(f"Python {sys.version}\n\n{details}", errors="backslashreplace")
    return path
