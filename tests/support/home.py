"""An environment in which nothing of the machine's own can be reached: no key, login or setting."""

import os
import sys
from pathlib import Path

_KEPT = (
    "TMPDIR",
    "LD_LIBRARY_PATH",
    "WORKBENCH_TEST_CLAUDE",
    "WORKBENCH_TEST_TOOLS",
    "WORKBENCH_TEST_SARIF_SCHEMA",
    "PYTEST_CURRENT_TEST",
)


def scratch_environment(home):
    home.mkdir(parents=True, exist_ok=True)
    (home / ".gitconfig").write_text("[user]\nname = tester\nemail = tester@example.invalid\n")
    return {name: os.environ[name] for name in _KEPT if name in os.environ} | {
        "HOME": str(home),
        "XDG_CONFIG_HOME": str(home / ".config"),
        "XDG_STATE_HOME": str(home / ".state"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "WORKBENCH_TRACEBACK": "1",
    }
