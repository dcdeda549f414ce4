"""Stand-ins for installed packages. They read the user's own, and take every write themselves."""

import os
import re
import shlex
import shutil
from pathlib import Path

from workbench.runners.probes import PROBES
from workbench.scratch.linters import LINTERS, SKIP

_LONGEST_SCRIPT = 100_000
_STARTED_FILE = re.compile(r"""^ *exec .*?/'?(\.\./[^"']*)""", re.M)


def overlay_virtualenv(source: Path, target: Path) -> None:
    """An empty environment that falls back on the user's."""
    (target / "bin").mkdir(parents=True)
    for file in source.iterdir():
        if file.is_file():
            shutil.copy(file, target)
    for program in source.glob("bin/*"):
        if program.is_symlink():
            (target / "bin" / program.name).symlink_to(program.readlink())
        else:
            _copy_script(program, target / "bin" / program.name, source, target)
    for linter in LINTERS:
        _make_skippable(target / "bin" / linter)
    for packages in source.glob("lib/*/site-packages"):
        ours = target / packages.relative_to(source)
        ours.mkdir(parents=True)
        fallback = f"import site, sys; sys.path.insert(0, {str(PROBES)!a}); "
        fallback += f"site.addsitedir({str(packages)!a})\n"
        (ours / "workbench.pth").write_text(fallback)


def _make_skippable(program: Path) -> None:
    if program.exists():
        real = program.rename(program.with_name(f".{program.name}"))
        _write_wrapper(program, real, SKIP)


def mirror_node_modules(source: Path, target: Path, root: Path, copy: Path) -> None:
    """A link for each package. Caches, and the package manager's own records, are left out."""
    target.mkdir()
    for entry in source.iterdir():
        if entry.name == ".bin":
            _mirror_programs(entry, target / ".bin", root)
        elif entry.name.startswith("@") and entry.is_dir():
            mirror_node_modules(entry, target / entry.name, root, copy)
        elif not entry.name.startswith(".") or entry.name == ".prisma":
            relink(entry, target / entry.name, root, copy)


def _mirror_programs(source: Path, target: Path, root: Path) -> None:
    """npm makes links. pnpm writes scripts, which find their program from their own place."""
    target.mkdir()
    for program in source.iterdir():
        if program.is_symlink():
            (target / program.name).symlink_to(program.readlink())
        elif _starts_the_projects_own(program, root):
            shutil.copy(program, target)
        else:
            _write_wrapper(target / program.name, program)


def _starts_the_projects_own(script: Path, root: Path) -> bool:
    if not script.is_file() or script.stat().st_size > _LONGEST_SCRIPT:
        return False
    started = _STARTED_FILE.search(script.read_text(errors="replace"))
    return started is not None and _is_the_projects_own(
        (script.parent / started[1]).resolve(), root
    )


def _is_the_projects_own(path: Path, root: Path) -> bool:
    return path.is_relative_to(root) and "node_modules" not in path.relative_to(root).parts


def _write_wrapper(file: Path, program: Path, first: str = "") -> None:
    file.write_text(f'#!/bin/sh\n{first}exec {shlex.quote(str(program))} "$@"\n')
    file.chmod(0o755)


def relink(source: Path, target: Path, root: Path, copy: Path) -> None:
    """To what `source` is or leads to; or to the copy's own, if that is part of the project."""
    real = source.resolve() if source.is_symlink() else source
    if _is_the_projects_own(real, root):
        real = copy / real.relative_to(root)
    target.symlink_to(real)


def _copy_script(source: Path, target: Path, old: Path, new: Path) -> None:
    """A program that is no script is linked."""
    if not source.is_file():
        return
    content = source.read_bytes() if source.stat().st_size < _LONGEST_SCRIPT else b"\0"
    if b"\0" in content:
        target.symlink_to(source)
        return
    target.write_bytes(content.replace(os.fsencode(old), os.fsencode(new)))
    shutil.copymode(source, target)
