"""The reviewer that needs no model: the contract's lint, and the lessons' patterns."""

from workbench.domain.findings import Finding
from workbench.domain.rounds import Probe
from workbench.models.protocol import ModelError
from workbench.plan.lint import lint
from workbench.plan.model import Plan
from workbench.review.bundle import Bundle
from workbench.review.submission import Submission
from workbench.rules.scan import Hit, Scanner
from workbench.rules.sources import is_scanned
from workbench.text import counted


def review_by_rules(bundle: Bundle) -> Submission:
    findings, probes = [], []
    plan = bundle.work.plan
    if plan:
        findings += _lint_findings(plan, bundle.plan_text)
        linted = counted(len(plan.criteria), "criterion", "criteria")
        probes.append(Probe("lint", f"linted {linted}"))
    scanner = Scanner(bundle.lessons.usable)
    for diff in bundle.diffs:
        if is_scanned(diff.path):
            text = bundle.new.shown(diff.path) or ""
            findings += map(_lesson_finding, scanner.scan(diff.path, text, diff.added_lines()))
    if scanner.too_slow:
        raise ModelError(scanner.too_slow[0])
    patterns, files = counted(len(scanner.lessons), "pattern"), counted(len(bundle.diffs), "file")
    probes.append(Probe("lessons", f"ran {patterns} on {files}"))
    for number, finding in enumerate(findings, 1):
        finding.id = str(number)
    return Submission(findings, probes)


def _lint_findings(plan: Plan, text_as_shown: str) -> list[Finding]:
    lines = text_as_shown.split("\n")
    return [
        Finding(
            id="",
            claim=problem.message,
            severity="major" if problem.level == "error" else "minor",
            lens="lint",
            path=plan.path,
            line=problem.line,
            quote=lines[problem.line - 1].strip() or plan.title,
        )
        for problem in lint(plan)
    ]


def _lesson_finding(hit: Hit) -> Finding:
    return Finding(
        id="",
        claim=f"{hit.lesson.title}.",
        severity=hit.lesson.level,
        lens="lessons",
        axis="standards",
        path=hit.path,
        line=hit.line,
        quote=hit.text.strip(),
        fix=hit.lesson.fix,
        rule=hit.lesson.name,
    )
