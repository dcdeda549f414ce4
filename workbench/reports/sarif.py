"""SARIF 2.1.0, for code scanning: the findings, and the criteria that are not verified."""

import json
import re
from urllib.parse import quote

from workbench.domain.findings import Finding
from workbench.exports import JSON_MARKER
from workbench.reports.dossier import Dossier

_LEVELS = {"critical": "error", "major": "warning", "minor": "note"}
_Json = dict[str, object]


def _result(rule: str, level: str, text: str, path: str, line: int, key: str) -> _Json:
    # In a message, brackets make a link and braces a placeholder.
    plain = re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]]", r"\\\g<0>", text))
    place = {"artifactLocation": {"uri": quote(path)}, "region": {"startLine": max(line, 1)}}
    return {
        "ruleId": rule,
        "level": level,
        "message": {"text": plain},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"workbench/v1": key},
    }


def _of_finding(finding: Finding, plan: str) -> _Json:
    text = finding.claim + f" Fix: {finding.fix}" * bool(finding.fix)
    rule, level = finding.rule or finding.lens or "review", _LEVELS[finding.severity]
    result = _result(rule, level, text, finding.path or plan, finding.line, finding.id)
    if finding.status == "dismissed":
        result["suppressions"] = [{"kind": "external", "justification": finding.reason}]
    return result


def render(dossier: Dossier) -> str:
    plan, gate = dossier.plan, dossier.gate
    results = [
        _result(
            "contract", "error", f"{r.id} is {r.verdict}: {r.why}", plan, r.line, f"{plan} {r.id}"
        )
        for r in dossier.rows
        if r.verdict != "verified"
    ]
    results += [
        _of_finding(each.finding, plan)
        for each in dossier.findings
        if each.finding.status in ("open", "confirmed", "dismissed")
    ]
    rules = [{"id": name} for name in dict.fromkeys(result["ruleId"] for result in results)]
    run = {
        "tool": {"driver": {"name": "workbench", "version": dossier.version, "rules": rules}},
        # An unfinished review has few results, and must not look like a clean one.
        "invocations": [{"executionSuccessful": gate.verdict != "sealed"}],
        "results": results,
        "properties": {"verdict": gate.verdict, "scope": gate.scope},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    log = {"properties": {JSON_MARKER: 1}, "$schema": schema, "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=1)
