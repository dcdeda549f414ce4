"""Lessons over Textual's source."""

import shutil
from pathlib import Path

import textual

from benchmarks.figures import IMPORT_JSON, WORKBENCH, Figure, medians, timer
from tests.support.project import SHARED


def measure(folder):
    skipped = shutil.ignore_patterns("__pycache__")
    source = shutil.copytree(Path(textual.__file__).parent, folder / "textual", ignore=skipped)
    lines = sum(path.read_text().count("\n") for path in source.rglob("*.py"))
    scan, floor = [*WORKBENCH, "scan", "textual"], timer(IMPORT_JSON, folder)
    sets = {"built-in": []}
    if SHARED.is_dir():
        sets["sample"] = ["--lessons", SHARED / "lessons"]
    for name, options in sets.items():
        ours, theirs = medians(timer([*scan, *options], folder), floor, runs=15)
        yield Figure(f"`scan`, {lines:,} lines, {name} lessons", ours, "`import json`", theirs, 16)
