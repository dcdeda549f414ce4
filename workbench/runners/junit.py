"""Tests by name, from the JUnit XML that a run wrote."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.runners.named_in_output import numbered
from workbench.runners.roll import Case, Roll, Status, roll_of

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_NAMED_FILE = re.compile(r"(?<![\w./-])[\w./-]+\.xml\b")
_USUAL_PLACES = (
    "*.xml",
    "reports/*.xml",
    "test-reports/*.xml",
    "test-results/**/*.xml",
    "target/nextest/*/junit.xml",
    "target/surefire-reports/TEST-*.xml",
    "*/target/surefire-reports/TEST-*.xml",
    "build/test-results/**/TEST-*.xml",
    "*/build/test-results/**/TEST-*.xml",
)


def junit_roll(root: Path, command: str, started: float) -> Roll | None:
    """From the reports in the usual places, or that the command names, written since `started`."""
    files = {root / name for name in _NAMED_FILE.findall(command)}
    for place in _USUAL_PLACES:
        files.update(root.glob(place))
    cases = []
    for file in sorted(files):
        if file.is_file() and file.stat().st_mtime >= started:
            cases += numbered(_cases_in(file, root))
    return roll_of("JUnit XML", cases) if cases else None


def _cases_in(file: Path, root: Path) -> list[Case]:
    from xml.etree import ElementTree

    try:
        report = ElementTree.parse(file)
    except (ElementTree.ParseError, ValueError, LookupError):
        return []
    return [_case(element, root) for element in report.iter("testcase")]


def _case(element: "Element", root: Path) -> Case:
    place = element.get("classname", "").replace(f"{root}/", "")
    title = element.get("name", "").replace(f"{root}/", "")
    name = f"{place}::{title}" if place else title
    faults = [child for child in element if child.tag in ("failure", "error")]
    if faults:
        return Case(
            name, Status.FAILED, place, (title,), faults[0].get("message") or faults[0].text or ""
        )
    skipped = element.find("skipped") is not None
    return Case(name, Status.SKIPPED if skipped else Status.PASSED, place, (title,))
