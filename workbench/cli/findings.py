"""findings, confirm, dismiss, note and feedback."""

import re
from pathlib import Path

import click
from msgspec.structs import asdict, replace

from workbench.cli.common import begin, plan_and_name, plan_argument, plan_option
from workbench.cli.output import json_option, say, say_json
from workbench.domain.findings import SEVERITIES, Finding, Severity, Status
from workbench.errors import BadInput
from workbench.files import read_text
from workbench.marks import SEVERITY_TONES
from workbench.review import feedback as feeding
from workbench.review import notes
from workbench.review.merge import votes
from workbench.review.tracking import Listed, findings_and_notes
from workbench.review.triage import triage
from workbench.text import shorten, squeeze

_finding_argument = click.argument("words", metavar="[PLAN] ID", nargs=-1, required=True)


def finding_as_json(finding: Finding) -> dict[str, object]:
    return asdict(finding) | {"votes": votes(finding)}


def listed_as_json(each: Listed) -> dict[str, object]:
    more = {"history": each.history, "after_reveal": each.after_reveal}
    return finding_as_json(each.finding) | more


def say_finding(finding: Finding, *remarks: str) -> None:
    counts = finding.status in ("open", "confirmed")
    tone = SEVERITY_TONES[finding.severity] if counts else "quiet"
    labels = [finding.lens, "" if finding.status == "open" else finding.status, *remarks]
    labels += [f"{votes(finding)} votes"] * (votes(finding) > 1)
    aside = (f"  {' · '.join(dict.fromkeys(filter(None, labels)))}", "quiet")
    say((f"{finding.severity:8}", tone), (f"  {finding.id}", "strong"), f"  {finding.place}", aside)
    for claim in finding.wordings:
        say("    " + claim.replace("\n", "\n    "))
    if finding.quote:
        say((f"    > {shorten(squeeze(finding.quote), 110)}", "code"))
    if remark := finding.reason or (counts and finding.fix and f"Fix: {finding.fix}"):
        say((f"    {squeeze(remark)}", "quiet"))


def say_listed(shown: list[Listed]) -> None:
    for each in shown:
        say_finding(each.finding, each.history, "triaged after the reveal" * each.after_reveal)


@click.command()
@plan_argument
@json_option
def findings(plan: Path | None, as_json: bool) -> None:
    shown = findings_and_notes(begin(plan, as_json, revealing=True))
    if as_json:
        say_json(findings=list(map(listed_as_json, shown)))
    elif shown:
        say_listed(shown)
    else:
        say("No findings and no notes.")


def _triage(words: tuple[str, ...], status: Status, reason: str, as_json: bool) -> None:
    plan, name = plan_and_name(words)
    finding = triage(begin(plan, as_json), name, status, reason)
    if as_json:
        say_json(findings=[finding_as_json(finding)])
    else:
        say_finding(finding)


@click.command()
@_finding_argument
@click.option("--reason", default="", help="What you saw.")
@json_option
def confirm(words: tuple[str, ...], reason: str, as_json: bool) -> None:
    _triage(words, "confirmed", reason, as_json)


@click.command()
@_finding_argument
@click.option("--reason", required=True, help="Why it is not a defect.")
@json_option
def dismiss(words: tuple[str, ...], reason: str, as_json: bool) -> None:
    """The dismissal carries over to later rounds, but never to a higher severity."""
    _triage(words, "dismissed", reason, as_json)


@click.command()
@click.argument("text", required=False)
@plan_option
@click.option("--on", "place", metavar="PATH[:LINE[-LINE]]", help="Where; else the whole plan.")
@click.option("--severity", type=click.Choice(SEVERITIES), default="minor")
@click.option("--resolve", metavar="ID", help="Resolve this note instead.")
@json_option
def note(
    text: str | None,
    plan: Path | None,
    place: str | None,
    severity: Severity,
    resolve: str | None,
    as_json: bool,
) -> None:
    """An open note counts at the gate like a finding of its severity."""
    work = begin(plan, as_json)
    if resolve:
        noted = replace(notes.find_note(work, resolve), status="resolved")
    elif text:
        name, first, last = re.findall(r"(?s)^(.*?)(?::(\d+)(?:-(\d+))?)?$", place or "")[0]
        path = work.repo.relative(Path(name)) if name else work.path
        anchors = notes.Anchors(path, read_text(work.repo.root / path, path), path == work.path)
        empty = anchors.new_note(work.repo.person, int(first or 0), int(last or 0))
        noted = replace(empty, text=text, severity=severity)
    else:
        raise BadInput("Give the note's text, or --resolve ID.")
    work.record(noted)
    if as_json:
        say_json(findings=[finding_as_json(notes.as_finding(noted))])
    else:
        say_finding(notes.as_finding(noted))


@click.command()
@plan_argument
@json_option
def feedback(plan: Path | None, as_json: bool) -> None:
    """Markdown: each item's place, quote and comment, and nothing of the gate."""
    text = feeding.feedback(begin(plan, as_json, revealing=True))
    if as_json:
        say_json(markdown=text)
    else:
        say(text)
