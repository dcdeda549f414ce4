"""SARIF 2.1.0, for code scanning: blockers, unverified criteria, changed tests and findings."""

import json
import re
from urllib.parse import quote

from msgspec.structs import asdict

from workbench.contract.crossing_text import tallies
from workbench.domain.blockers import Blocker
from workbench.domain.crossing import named_tests
from workbench.domain.findings import Finding
from workbench.exports import JSON_MARKER
from workbench.reports.crossings import acceptance_of, objections_to, paragraphs
from workbench.reports.dossier import Dossier, Row
from workbench.text import digest, listed

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"critical": "error", "major": "warning", "minor": "note"}
_MOST_NAMES = 20
_Json = dict[str, object]


def render(dossier: Dossier) -> str:
    plan, gate = dossier.plan, dossier.gate
    results = [_of_criterion(row, dossier) for row in dossier.rows if row.verdict != "verified"]
    results += _of_tallies(dossier)
    for each in dossier.findings:
        if each.finding.counts or each.finding.status == "dismissed":
            results.append(_of_finding(each.finding, plan))
    results += [_of_blocker(blocker, plan) for blocker in dossier.blockers]
    rules = [{"id": name} for name in dict.fromkeys(result["ruleId"] for result in results)]
    tests = asdict(named_tests(dossier.crossings.values()))
    run = {
        "tool": {"driver": {"name": "workbench", "version": dossier.version, "rules": rules}},
        # An unfinished review has few results, and must not look like a clean one.
        "invocations": [{"executionSuccessful": gate.verdict != "sealed"}],
        "results": results,
        "properties": {
            "verdict": gate.verdict,
            "scope": gate.scope,
            "tests": tests,
            "accepted": _accepted_tests(dossier),
        },
    }
    log = {"properties": {JSON_MARKER: 1}, "$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=1)


def _of_blocker(blocker: Blocker, plan: str) -> _Json:
    key = f"{plan} {blocker.kind} {digest(blocker.message)[:8]}"
    result = _result(f"blocker/{blocker.kind}", "error", blocker.reason, plan, 1, key)
    result["properties"] = {
        "kind": blocker.kind,
        "subjects": blocker.subjects,
        "actor": blocker.actor,
        "command": blocker.command,
    }
    return result


def _of_criterion(row: Row, dossier: Dossier) -> _Json:
    plan = dossier.plan
    heading = f"{row.id} is {row.verdict}: {row.why}"
    text = paragraphs(heading, objections_to(row, dossier.crossings))
    return _result("contract", "error", text, plan, row.line, f"{plan} {row.id}")


def _of_tallies(dossier: Dossier) -> list[_Json]:
    """Any result becomes an alert, so proven tests are only in the run's properties."""
    results = []
    for tally in tallies(dossier.crossings):
        if tally.word != "proven":
            text = f"{tally.heading} ({tally.meaning}): {listed(tally.names, _MOST_NAMES)}"
            rule = f"tests/{tally.word}"
            results.append(_result(rule, "note", text, dossier.plan, 1, f"{dossier.plan} {rule}"))
    return results


def _accepted_tests(dossier: Dossier) -> list[str]:
    """Not as results, since GitHub opens an alert even for one that is suppressed."""
    texts = (acceptance_of(row, accepted) for accepted in dossier.accepted for row in dossier.rows)
    return [text for text in texts if text]


def _of_finding(finding: Finding, plan: str) -> _Json:
    text = f"{finding.claim} Fix: {finding.fix}" if finding.fix else finding.claim
    rule = finding.rule or finding.lens or "review"
    level = _LEVELS[finding.severity]
    result = _result(rule, level, text, finding.path or plan, finding.line, finding.id)
    if finding.status == "dismissed":
        result["suppressions"] = [{"kind": "external", "justification": finding.reason}]
    return result


def _result(rule: str, level: str, text: str, path: str, line: int, key: str) -> _Json:
    place = {"artifactLocation": {"uri": quote(path)}, "region": {"startLine": max(line, 1)}}
    return {
        "ruleId": rule,
        "level": level,
        "message": {"text": _escaped(text)},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"workbench/v1": key},
    }


def _escaped(text: str) -> str:
    """In a message, brackets would make a link and braces a placeholder."""
    return re.sub(r"[\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")
