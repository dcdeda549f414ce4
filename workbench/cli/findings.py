"""findings, confirm, dismiss, note and feedback."""

import re
from pathlib import Path

import click
from msgspec.structs import asdict, replace

from workbench.cli.common import open_ledger, open_work
from workbench.cli.options import (
    plan_and_id,
    plan_and_id_argument,
    plan_argument,
    plan_option,
)
from workbench.cli.output import (
    json_option,
    say,
    say_json,
)
from workbench.domain.findings import SEVERITIES, Finding, Severity, Status
from workbench.errors import BadInput
from workbench.files import read_text
from workbench.marks import SEVERITY_TONES
from workbench.review import feedback as feeding
from workbench.review import notes
from workbench.review.listing import Listed, findings_and_notes
from workbench.review.triage import triage
from workbench.store.events import Noted
from workbench.store.ledger import PlanLedger
from workbench.text import shorten, squeeze

_PLACE = re.compile(r"(?P<path>.*?)(?::(?P<first>\d+)(?:-(?P<last>\d+))?)?", re.S)


@click.command()
@plan_argument
@json_option
def findings(plan: Path | None, as_json: bool) -> None:
    shown = findings_and_notes(open_ledger(plan, as_json, revealing=True))
    if as_json:
        say_json(findings=[listed_as_json(each) for each in shown])
    elif shown:
        say_listed(shown)
    else:
        say("No findings and no notes.")


@click.command()
@plan_and_id_argument
@click.option("--reason", default="", help="What you saw.")
@json_option
def confirm(words: tuple[str, ...], reason: str, as_json: bool) -> None:
    _triage(words, "confirmed", reason, as_json)


@click.command()
@plan_and_id_argument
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
    ledger = open_ledger(plan, as_json)
    if resolve:
        noted = replace(notes.find_note(ledger, resolve), status="resolved")
    elif text:
        noted = replace(_empty_note(ledger, place or ""), text=text, severity=severity)
    else:
        raise BadInput("Give the note's text, or --resolve ID.")
    ledger.record(noted)
    _say_one(notes.as_finding(noted), as_json)


@click.command()
@plan_argument
@json_option
def feedback(plan: Path | None, as_json: bool) -> None:
    """Markdown: each item's place, quote and comment, and nothing of the gate."""
    text = feeding.feedback(open_work(plan, as_json, revealing=True))
    if as_json:
        say_json(markdown=text)
    else:
        say(text)


def finding_as_json(finding: Finding) -> dict[str, object]:
    return asdict(finding) | {"votes": finding.votes}


def listed_as_json(shown: Listed) -> dict[str, object]:
    history = {"history": shown.history, "after_reveal": shown.after_reveal}
    return finding_as_json(shown.finding) | history


def say_listed(shown: list[Listed]) -> None:
    for each in shown:
        remarks: list[str] = [each.history]
        if each.after_reveal:
            remarks.append("triaged after the reveal")
        say_finding(each.finding, *remarks)


def say_finding(finding: Finding, *remarks: str) -> None:
    tone = SEVERITY_TONES[finding.severity] if finding.counts else "quiet"
    say(
        (f"{finding.severity:8}", tone),
        (f"  {finding.id}", "strong"),
        f"  {finding.place}",
        (f"  {_labels(finding, remarks)}", "quiet"),
    )
    for claim in finding.wordings:
        say("    " + claim.replace("\n", "\n    "))
    if finding.quote:
        say((f"    > {shorten(squeeze(finding.quote), 110)}", "code"))
    if finding.reason:
        say((f"    {squeeze(finding.reason)}", "quiet"))
    elif finding.counts and finding.fix:
        say((f"    Fix: {squeeze(finding.fix)}", "quiet"))


def _labels(finding: Finding, remarks: tuple[str, ...]) -> str:
    labels = [finding.lens]
    if finding.status != "open":
        labels.append(finding.status)
    labels += remarks
    if finding.votes > 1:
        labels.append(f"{finding.votes} votes")
    return " · ".join(label for label in dict.fromkeys(labels) if label)


def _triage(words: tuple[str, ...], status: Status, reason: str, as_json: bool) -> None:
    plan, name = plan_and_id(words)
    _say_one(triage(open_ledger(plan, as_json), name, status, reason), as_json)


def _say_one(finding: Finding, as_json: bool) -> None:
    if as_json:
        say_json(findings=[finding_as_json(finding)])
    else:
        say_finding(finding)


def _empty_note(ledger: PlanLedger, written_place: str) -> Noted:
    repo = ledger.repo
    place = _PLACE.fullmatch(written_place)
    assert place, "the pattern matches any text"
    path = repo.relative(Path(place["path"])) if place["path"] else ledger.plan
    anchors = notes.Anchors(path, read_text(repo.root / path, path), path == ledger.plan)
    return anchors.new_note(repo.person, int(place["first"] or 0), int(place["last"] or 0))
