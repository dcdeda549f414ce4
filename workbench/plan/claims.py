"""Reading the implementer's word: a status, and evidence of the form `command` → `line`."""

import re

from workbench.markdown import as_code, code_spans, plain
from workbench.plan.model import Claim

_NOTHING_YET = re.compile(
    r"\W*(?:pending|todo|tbd|n/?a|not (?:run|started|yet)|open|none)?\W*", re.I
)
_FAIL = re.compile(r"❌|✗|✘|^\W*(?:fail|red\b|no\b|not\b|blocked)", re.I)
_CROSS = re.compile("❌|✗|✘")
_PASS = re.compile(
    r"✅|✓|✔|☑|\[x\]|^\W*(?:pass|green|ok\b|yes\b|done|met\b|verified|complete)", re.I
)


def read_claim(status: str, evidence: str, *, native: bool = True) -> Claim | None:
    status = plain(status)
    if _NOTHING_YET.fullmatch(evidence):
        evidence = ""
    if _PASS.search(status) and not _FAIL.search(status):
        return Claim("pass", evidence, tick=not native)
    is_pending = _NOTHING_YET.fullmatch(status) and not _CROSS.search(status)
    if not is_pending and _FAIL.search(status):
        return Claim("fail", evidence, tick=not native)
    if not native or (is_pending and not evidence):
        return None
    return Claim(None, evidence)


def tick(ticked: bool | None) -> Claim | None:
    return Claim("pass", tick=True) if ticked else None


def quoted_run(evidence: str) -> tuple[str, str] | None:
    """The command and the output line, if the evidence gives both."""
    spans = code_spans(evidence)
    if len(spans) < 2 or not spans[1].strip():
        return None
    return spans[0], spans[1]


def as_evidence(command: str, line: str) -> str:
    return f"{as_code(command)} → {as_code(line)}"
