"""JUnit XML: a test for each criterion, and one for the gate. Nothing is ever `skipped`."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from workbench.exports import TEXT_MARKER
from workbench.reports.dossier import Dossier


def render(dossier: Dossier) -> str:
    gate = dossier.gate
    cases = [
        (
            f"{row.id} {row.text}",
            row.seconds,
            f"{row.verdict}: {row.why}" * (row.verdict != "verified"),
        )
        for row in dossier.rows
    ]
    unmet = " ".join(gate.reasons) or "Only the plan was reviewed." * (gate.scope == "plan")
    cases.append(("The gate passes", 0, unmet and f"{gate.verdict}: {unmet}"))
    counts = {"tests": str(len(cases)), "failures": str(sum(bool(case[2]) for case in cases))}
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name=dossier.plan, errors="0", skipped="0")
    for name, seconds, failure in cases:
        case = SubElement(
            suite, "testcase", name=name, classname=dossier.plan, time=f"{seconds:.3f}"
        )
        if failure:
            SubElement(case, "failure", message=failure).text = failure
    indent(root)
    # The marker has to come first, so there is no declaration; XML is UTF-8 without one.
    return f"{TEXT_MARKER}\n" + re.sub("[\ufffe\uffff]", "\ufffd", tostring(root, "unicode"))
