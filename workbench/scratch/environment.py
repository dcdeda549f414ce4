"""The environment of a run in a copy: nothing in it leads back to the user's own files."""

import os
import re
from pathlib import Path

from workbench.runners.probes import SHIMS, with_probes
from workbench.scratch.linters import SKIPPING_SHIMS

_KEEP_AS_INSTALLED = {
    "UV_NO_SYNC": "1",
    "pnpm_config_verify_deps_before_run": "false",
}
_INSTALLS = {
    "npm": '"ci "*|"install "|"install -"*|"i "',
    "pnpm": '"install "*|"i "*',
    "yarn": '" "|"install "*|"--frozen-lockfile "|"--immutable "',
    "bun": '"install "|"install -"*',
    "uv": '"sync "*|"pip install"|"pip sync"',
    "poetry": '"install "*|"sync "*',
}
# The copy has the project's packages already. A test's own install, elsewhere, goes ahead.
_SKIP_INSTALL = (
    'if [ "$(pwd -P)" = "$WORKBENCH_COPY" ]; then case "$1 $2" in {}) exit 0;; esac; fi\n'
)


def environment_for(root: Path, copy: Path, folder: Path, borrows_packages: bool) -> dict[str, str]:
    """`folder` receives shims. Without `borrows_packages`, the `setup` command installs them."""
    in_project = re.compile(re.escape(str(root)) + r"(?![^/:\s])")
    environment = {}
    for name, value in os.environ.items():
        if name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
            continue
        parts = [_moved(part, in_project, copy) for part in value.split(":")]
        if name == "PATH":
            # A folder of tools that the copy lacks is still found where it is.
            parts += [part for part in value.split(":") if in_project.match(part)]
        environment[name] = ":".join(parts)
    environment |= {
        "WORKBENCH_ORIGINAL": str(root),
        "WORKBENCH_COPY": str(copy),
        "WORKBENCH_COPIED_AT": str(folder.stat().st_mtime),
        # Bytecode is trusted by size and second, and two trees can agree in both.
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    shims = dict(SHIMS)
    for program, lines in SKIPPING_SHIMS.items():
        shims[program] = lines + shims.get(program, "")
    if borrows_packages:
        environment |= _KEEP_AS_INSTALLED
        for program, words in _INSTALLS.items():
            shims[program] = shims.get(program, "") + _SKIP_INSTALL.format(words)
    return with_probes(environment, folder, shims)


def _moved(text: str, in_project: re.Pattern[str], copy: Path) -> str:
    return in_project.sub(lambda _: str(copy), text)
