"""The reviewer that needs no model: the contract's lint, and the lessons' patterns."""

from workbench.domain.findings import Finding
from workbench.domain.rounds import Probe
from workbench.models.protocol import ModelError
from workbench.plan.lint import lint
from workbench.review.bundle import Bundle
from workbench.review.submission import Submission
from workbench.rules.scan import Scanner
from workbench.rules.sources import is_scanned
from workbench.text import counted


def review_by_rules(bundle: Bundle) -> Submission:
    plan, seen = bundle.work.plan, bundle.plan_text.split("\n")
    findings = [
        Finding(
            id="",
            claim=problem.message,
            severity="major" if problem.level == "error" else "minor",
            lens="lint",
            path=plan.path,
            line=problem.line,
            quote=seen[problem.line - 1].strip() or plan.title,
        )
        for problem in lint(plan)
    ]
    scanner = Scanner(bundle.lessons.usable)
    for diff in (diff for diff in bundle.diffs if is_scanned(diff.path)):
        for hit in scanner.scan(diff.path, bundle.new.shown(diff.path) or "", diff.added_lines()):
            findings.append(
                Finding(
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
            )
    if scanner.too_slow:
        raise ModelError(scanner.too_slow[0])
    for number, finding in enumerate(findings, 1):
        finding.id = str(number)
    ran = f"ran {counted(len(scanner.lessons), 'pattern')} on {counted(len(bundle.diffs), 'file')}"
    linted = f"linted {counted(len(plan.criteria), 'criterion', 'criteria')}"
    return Submission(findings, [Probe("lint", linted), Probe("lessons", ran)])
