"""Have test runners tell us each test's result, without a change to the command or its output.

The programs in probe/ are loaded through the environment, and each appends lines to a log.
"""

import os
import shlex
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from workbench.runners.roll import Case, Roll, Status, roll_of
from workbench.shell.parse import parse
from workbench.shell.syntax import Script

PROBES = Path(__file__).with_name("probe")
LOG = "WORKBENCH_ROLL"
ONLY_TESTS = "WORKBENCH_ONLY_TESTS"
_LEAVE_OUT = "WORKBENCH_LEAVE_OUT"
_PYTHON_PATH = "PYTHONPATH="
_PRELOAD = f'--require "{PROBES / "node_probe.cjs"}"'

# `PYTHONPATH=src pytest` and `NODE_OPTIONS=… jest` drop the probe, so a shim puts it back.
_KEEP_PYTHON = f"""\
probe={shlex.quote(str(PROBES))}
case ":$PYTHONPATH:" in *":$probe:"*) ;;
  *) export PYTHONPATH="$probe${{PYTHONPATH:+:$PYTHONPATH}}";;
esac
"""
_KEEP_NODE = f"""\
probe={shlex.quote(_PRELOAD)}
case "$NODE_OPTIONS" in *"$probe"*) ;; *) export NODE_OPTIONS="$probe $NODE_OPTIONS";; esac
"""
_GO = f"""\
if [ "$1" = test ] && [ -n "${LOG}" ]; then
  exec {shlex.join([sys.executable, "-IS", str(PROBES / "go_probe.py")])} "$program" "$@"
fi
"""
# Cargo names tests unless it is quiet, and stops at the first target that fails unless told not to.
_CARGO = f"""\
if [ "$1" = test ] && [ -n "${LOG}" ]; then
  shift
  for word; do
    shift
    case $word in -q|--quiet|--no-fail-fast) ;; *) set -- "$@" "$word";; esac
  done
  set -- test --no-fail-fast "$@"
fi
"""
SHIMS = {
    **dict.fromkeys(("python", "python3", "pytest", "coverage", "uv", "poetry"), _KEEP_PYTHON),
    "node": _KEEP_NODE,
    "go": _GO,
    "cargo": _CARGO,
}
"""For each program, shell lines to run before it."""


class LeaveOut(Struct, frozen=True):
    """Tests that a run may skip. A runner that cannot do so runs them all."""

    files: tuple[str, ...] = ()
    tests: tuple[tuple[str, ...], ...] = ()
    """Each a file, then a title."""
    all_but_tests: bool = False
    """Old tests owe nothing to today's linters or coverage, nor to tests that are named but new."""

    @property
    def is_partial(self) -> bool:
        return bool(self.files or self.tests)


class _Line(Struct):
    runner: str
    status: Status
    place: str
    name: str
    """What follows the place in the test's full name, with the runner's own separator."""
    title: tuple[str, ...] = ()
    failure: str = ""


def with_probes(
    environment: Mapping[str, str], folder: Path, shims: Mapping[str, str] = SHIMS
) -> dict[str, str]:
    """`folder` receives the shims, and must last as long as the environment is used."""
    probed = dict(environment)
    path = probed.get("PATH", os.defpath)
    shim_folder = folder / "shims"
    shim_folder.mkdir(exist_ok=True)
    for name, lines in shims.items():
        program = shutil.which(name, path=path)
        if program:
            _write_shim(shim_folder / name, program, lines, path)
    probed["PATH"] = f"{shim_folder}:{path}"
    probed["PYTHONPATH"] = ":".join(filter(None, [str(PROBES), probed.get("PYTHONPATH")]))
    probed["NODE_OPTIONS"] = f"{_PRELOAD} {probed.get('NODE_OPTIONS', '')}".strip()
    return probed


def keeping_probe(command: str) -> str:
    """No shim stands before a program that is named by its path, so the command must keep it."""
    script = parse(command) if _PYTHON_PATH in command else None
    if not isinstance(script, Script):
        return command
    stages = [stage for pipeline in script.pipelines for stage in pipeline.stages]
    for stage in reversed(stages):
        words = stage.assignments + (stage.words if stage.program in ("env", "export") else [])
        for word in reversed(words):
            if command.startswith(_PYTHON_PATH, word.start) and word.value != _PYTHON_PATH:
                value = word.start + len(_PYTHON_PATH)
                command = f"{command[:value]}{shlex.quote(str(PROBES))}:{command[value:]}"
    return command


def _write_shim(file: Path, program: str, lines: str, path: str) -> None:
    # A version manager may hand back to the first program of its name, which is the shim again.
    file.write_text(
        f"#!/bin/sh\nprogram={shlex.quote(program)}\n"
        f'[ "$WORKBENCH_SHIM" != "$$ $program" ] || PATH={shlex.quote(path)}\n'
        f'export WORKBENCH_SHIM="$$ $program"\n{lines}exec "$program" "$@"\n'
    )
    file.chmod(0o755)


def probe_settings(log: Path, root: Path, leave_out: LeaveOut | None) -> dict[str, str]:
    """For one check. With a `leave_out`, even an empty one, pytest goes on after a failure."""
    log.parent.mkdir(exist_ok=True)  # An earlier check may have emptied the temporary folder.
    if leave_out is None:
        return {LOG: str(log), _LEAVE_OUT: "", ONLY_TESTS: ""}
    files = [f"{root}/{file}" for file in leave_out.files]
    tests = [[f"{root}/{file}", *title] for file, *title in leave_out.tests]
    listing = log.with_suffix(".leave-out")
    listing.write_bytes(msgspec.json.encode({"files": files, "tests": tests}))
    only_tests = "1" if leave_out.all_but_tests else ""
    return {LOG: str(log), _LEAVE_OUT: str(listing), ONLY_TESTS: only_tests}


def logged_roll(log: Path, root: Path) -> Roll | None:
    try:
        rows = log.read_bytes().splitlines()
    except FileNotFoundError:
        return None
    decoder = msgspec.json.Decoder(_Line)
    runners: dict[str, None] = {}
    cases = []
    for row in rows:
        try:
            line = decoder.decode(row)
        except msgspec.DecodeError:
            continue  # The runner was stopped as it wrote.
        runners[line.runner] = None
        place = line.place.removeprefix(f"{root}/")
        name = place + line.name.replace(f"{root}/", "")
        cases.append(Case(name, line.status, place, line.title, line.failure))
    return roll_of(" and ".join(runners), cases) if cases else None
