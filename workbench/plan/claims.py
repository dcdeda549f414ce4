"""Reading the implementer's word: a status, and evidence of the form `command` → `line`."""

import re

from workbench.markdown import as_code, code_spans, plain
from workbench.plan.model import Claim

_NOTHING_YET = re.compile(
    r"\W*(?:pending|todo|tbd|n/?a|not (?:run|started|yet)|open|none)?\W*", re.I
)
_FAIL = re.compile(r"❌|✗|✘|^\W*(?:fail|red\b|no\b|not\b|blocked)", re.I)
_PASS = re.compile(
    r"✅|✓|✔|☑|\[x\]|^\W*(?:pass|green|ok\b|yes\b|done|met\b|verified|complete)", re.I
)


def read_claim(status: str, evidence: str, *, native: bool = True) -> Claim | None:
    status = plain(status)
    evidence = "" if _NOTHING_YET.fullmatch(evidence) else evidence
    if _PASS.search(status) and not _FAIL.search(status):
        return Claim("pass", evidence, tick=not native)
    if _NOTHING_YET.fullmatch(status) and not re.search("❌|✗|✘", status):
        return Claim(None, evidence) if evidence and native else None
    if _FAIL.search(status):
        return Claim("fail", evidence, tick=not native)
    return Claim(None, evidence) if native else None


def tick(ticked: bool | None) -> Claim | None:
    return Claim("pass", tick=True) if ticked else None


def quoted_run(evidence: str) -> tuple[str, str] | None:
    """The command and the output line, if the evidence gives both."""
    spans = code_spans(evidence)
    return (spans[0], spans[1]) if len(spans) >= 2 and spans[1].strip() else None


def as_evidence(command: str, line: str) -> str:
    return f"{as_code(command)} → {as_code(line)}"
