"""Stand-ins for installed packages. They read the user's own, and take every write themselves."""

import os
import re
import shlex
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from workbench.runners.probes import PROBES
from workbench.scratch.linters import LINTERS, SKIP

_LONGEST_SCRIPT = 100_000
_FROM_ITS_OWN_PLACE = re.compile(r'\$basedir\w*/(\.\./[^"]*)')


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
            _copy_script(
                program,
                target / "bin" / program.name,
                lambda text: text.replace(str(source), str(target)),
            )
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
        program.write_text(f'#!/bin/sh\n{SKIP}exec {shlex.quote(str(real))} "$@"\n')
        program.chmod(0o755)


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
    """pnpm writes scripts, which find their program from their own place."""

    def located(match: re.Match[str]) -> str:
        program = Path(os.path.normpath(source / match[1]))
        is_in_copy = program.is_relative_to(root) and ".pnpm" not in program.parts
        return match[0] if is_in_copy else str(program)

    target.mkdir()
    for program in source.iterdir():
        if program.is_symlink():
            (target / program.name).symlink_to(program.readlink())
        else:
            _copy_script(program, target / program.name, partial(_FROM_ITS_OWN_PLACE.sub, located))


def relink(source: Path, target: Path, root: Path, copy: Path) -> None:
    """To what `source` is or leads to; or to the copy's own, if that is part of the project."""
    real = source.resolve() if source.is_symlink() else source
    if real.is_relative_to(root) and "node_modules" not in real.relative_to(root).parts:
        real = copy / real.relative_to(root)
    target.symlink_to(real)


def _copy_script(source: Path, target: Path, rewrite: Callable[[str], str]) -> None:
    """A program that is no script is linked."""
    if not source.is_file():
        return
    content = source.read_bytes() if source.stat().st_size < _LONGEST_SCRIPT else b"\0"
    if b"\0" in content:
        target.symlink_to(source)
        return
    target.write_bytes(os.fsencode(rewrite(os.fsdecode(content))))
    shutil.copymode(source, target)
