"""JUnit XML: a test for each criterion, and one for the gate. Nothing is ever `skipped`."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from workbench.domain.blockers import reasons
from workbench.exports import TEXT_MARKER
from workbench.reports.crossings import acceptance_of, objections_to, paragraphs, tallies_of
from workbench.reports.dossier import Dossier, Row

_NOT_XML = re.compile("[\ufffe\uffff]")


class _Case(NamedTuple):
    name: str
    seconds: float
    failure: str | None
    details: str = ""
    """Of the failure."""
    output: str = ""


def render(dossier: Dossier) -> str:
    cases = [*(_criterion_case(row, dossier) for row in dossier.rows), _gate_case(dossier)]
    failures = [case for case in cases if case.failure]
    counts = {"tests": str(len(cases)), "failures": str(len(failures))}
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name=dossier.plan, errors="0", skipped="0")
    for case in cases:
        time = f"{case.seconds:.3f}"
        element = SubElement(suite, "testcase", name=case.name, classname=dossier.plan, time=time)
        if case.failure:
            failure = SubElement(element, "failure", message=case.failure)
            failure.text = paragraphs(case.failure, case.details)
        if case.output:
            SubElement(element, "system-out").text = case.output
    indent(root)
    # The marker has to come first, so there is no declaration; XML is UTF-8 without one.
    return f"{TEXT_MARKER}\n" + _NOT_XML.sub("\ufffd", tostring(root, "unicode"))


def _criterion_case(row: Row, dossier: Dossier) -> _Case:
    failure = None if row.verdict == "verified" else f"{row.verdict}: {row.why}"
    details = objections_to(row, dossier.crossings)
    acceptances = [acceptance_of(row, accepted) for accepted in dossier.accepted]
    output = paragraphs(tallies_of(row, dossier.crossings), *acceptances)
    return _Case(f"{row.id} {row.text}", row.seconds, failure, details, output)


def _gate_case(dossier: Dossier) -> _Case:
    gate = dossier.gate
    unmet = reasons(dossier.blockers)
    if gate.verdict == "pass" and gate.scope == "plan":
        unmet.insert(0, "Only the plan was reviewed.")
    failure = f"{gate.verdict}: {' '.join(unmet)}" if unmet else None
    return _Case("The gate passes", 0, failure)
