"""Loaded by each Python that a check starts in a worktree, to note which files it runs.

It runs in the project's Python, of any version, so it needs nothing of the workbench.
"""

import os
import sys


def _note(event: str, arguments: "tuple[object, ...]") -> None:
    name = getattr(arguments[0], "co_filename", "") if event == "exec" else ""
    if (name.startswith("/") and not name.startswith(_STANDARD_LIBRARY)) or "-packages/" in name:
        os.write(_LOG, os.fsencode(os.path.realpath(name)) + b"\n")


_STANDARD_LIBRARY = os.__file__.rpartition("/")[0]
_LOG = os.open(os.environ["WORKBENCH_IMPORT_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
sys.addaudithook(_note)

# Step aside for the sitecustomize that this one shadows.
sys.path.remove(__file__.rpartition("/")[0])
_self = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError:
    sys.modules["sitecustomize"] = _self
