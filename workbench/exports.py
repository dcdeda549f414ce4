"""The marker by which our own output is recognised under any file name."""

import contextlib
import os
import re
import stat

TEXT_MARKER = "<!-- workbench export -->"
JSON_MARKER = "workbench_export"
HEAD_BYTES = 200
_MARKED = re.compile(
    rb'\s*(?:<!-- workbench export -->|\{\s*(?:"properties"\s*:\s*\{\s*)?"workbench_export"\s*:)'
)


def is_export(content: bytes) -> bool:
    return _MARKED.match(content.removeprefix(b"\xef\xbb\xbf")) is not None


def files_we_print_to() -> set[tuple[int, int]]:
    """The device and inode of each file that stdout or stderr is redirected to."""
    found = set()
    for descriptor in (1, 2):
        with contextlib.suppress(OSError):
            info = os.fstat(descriptor)
            if stat.S_ISREG(info.st_mode):
                found.add((info.st_dev, info.st_ino))
    return found
