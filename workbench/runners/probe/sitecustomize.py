"""Loaded by each Python that a check starts. It waits for pytest or unittest to be imported.

The files in this folder run in the project's Python, of any version, so they need nothing of the
workbench.
"""

import os
import sys

_FOLDER = __file__.rpartition("/")[0]


class _Watcher:
    """Finds no module. It only sees which ones are asked for."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "_pytest" and os.environ.get("WORKBENCH_ROLL"):
            plugins = os.environ.get("PYTEST_PLUGINS")
            os.environ["PYTEST_PLUGINS"] = "workbench_pytest" + (f",{plugins}" if plugins else "")
            if _FOLDER not in sys.path:
                sys.path.append(_FOLDER)
        # By now unittest.result is loaded, and no test has run.
        if name == "unittest.suite" and os.environ.get("WORKBENCH_ROLL") and _FOLDER in sys.path:
            __import__("workbench_unittest")


sys.meta_path.insert(0, _Watcher)
if os.environ.get("WORKBENCH_COPY"):
    __import__("workbench_redirect")

# Step aside for the sitecustomize that this one shadows.
sys.path[:] = [entry for entry in sys.path if entry != _FOLDER]
_self = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError:
    sys.modules["sitecustomize"] = _self
sys.path.append(_FOLDER)
