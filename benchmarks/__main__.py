"""Print every figure beside its peer or floor: python -m benchmarks [NAME...]

Peers are used if they are on the PATH: checkwash, countersign, and openspec-ui with openspec.
"""

import compileall
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.support.home import scratch_environment
from tests.support.tools import tools_environment

SUITES = (
    "commands",
    "crossing",
    "rules",
    "judge",
    "reviews",
    "merging",
    "screen",
    "scale",
    "cheats",
)

sys.dont_write_bytecode = False
compileall.compile_dir(Path(__file__).parents[1] / "workbench", quiet=1)
# A screen whose terminal has just closed may still be saving its place.
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
    environment = scratch_environment(Path(scratch, "home")) | {"DO_NOT_TRACK": "1"}
    os.environ.clear()
    os.environ.update(environment)
    os.environ.update(tools_environment())
    print("| What | Ours | Beside | Ratio | Target |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or SUITES:
        folder = Path(scratch, name)
        folder.mkdir()
        for figure in import_module(f"benchmarks.{name}").measure(folder):
            print(figure, flush=True)
