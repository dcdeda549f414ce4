"""Real test runners: those that `make tools` puts in .tools/, and the machine's node and cargo."""

import os
import shutil
import subprocess
from pathlib import Path

TOOLS = Path(__file__).parents[2] / ".tools"
NODE_MODULES = TOOLS / "node_modules"


def _rust_toolchain():
    """Rustup looks for its toolchains under HOME, and the tests have another HOME."""
    if not shutil.which("rustc"):
        return []
    root = subprocess.run(["rustc", "--print", "sysroot"], capture_output=True, text=True).stdout
    return [f"{root.strip()}/bin"]


_FOLDERS = [str(TOOLS / "go" / "bin"), *_rust_toolchain()]


def tools_environment():
    """To add to a scratch environment. Nothing in it may use the network."""
    return {
        "PATH": os.pathsep.join([*_FOLDERS, os.environ["PATH"]]),
        "GOCACHE": str(TOOLS / "go-cache"),
        "GOPROXY": "off",
        "GOTOOLCHAIN": "local",
        "CGO_ENABLED": "0",
        "CARGO_NET_OFFLINE": "true",
        "npm_config_update_notifier": "false",
    }


def give_node_modules(root):
    """A real folder, as npm leaves it, whose packages are links to the installed ones."""
    folder = root / "node_modules"
    (folder / ".bin").mkdir(parents=True)
    for package in NODE_MODULES.iterdir():
        if not package.name.startswith("."):
            (folder / package.name).symlink_to(package)
    for program in (NODE_MODULES / ".bin").iterdir():
        (folder / ".bin" / program.name).symlink_to(program.readlink())


def require_tools():
    """CI sets WORKBENCH_TEST_TOOLS, so that a missing tool fails there instead of skipping."""
    import pytest

    os.environ.update(tools_environment())
    missing = [name for name in ("node", "go", "cargo") if not shutil.which(name)]
    if missing or not NODE_MODULES.is_dir():
        assert not os.environ.get("WORKBENCH_TEST_TOOLS"), f"missing: {missing or NODE_MODULES}"
        pytest.skip("needs node, go, cargo and `make tools`")
