"""review, continue and merge."""

from pathlib import Path

import click
import msgspec
from msgspec.structs import replace

from workbench.cli.common import open_ledger, open_work, say_next_step
from workbench.cli.findings import finding_as_json, listed_as_json, say_finding, say_listed
from workbench.cli.live import LiveProgress
from workbench.cli.options import (
    FILE,
    cost_option,
    plan_argument,
    reviewer_option,
    slice_option,
    tier_option,
)
from workbench.cli.output import (
    agrees,
    json_option,
    mark_as_export,
    say,
    say_done,
    say_fault,
    say_json,
    say_next,
    say_warning,
)
from workbench.cli.status import finish
from workbench.domain.rounds import Seat
from workbench.errors import Incomplete
from workbench.models.protocol import Request
from workbench.models.tools import tools_for
from workbench.review.bundle import Options
from workbench.review.coverage import coverage_gaps
from workbench.review.lenses import Tier
from workbench.review.listing import History, Listed, current_findings
from workbench.review.merge import merge_findings
from workbench.review.prepared import PreparedRound
from workbench.review.round import run_round
from workbench.review.saved_reports import read_report
from workbench.review.triage import go_on
from workbench.store.review_history import Round
from workbench.text import counted, listed
from workbench.work.model import PlannedWork


@click.command()
@plan_argument
@click.option("--pack", "packs", multiple=True, help="A lens pack; else plan, or code once frozen.")
@tier_option
@reviewer_option
@click.option("--base", metavar="REF", help="Where the diff starts, if not at the freeze.")
@slice_option
@click.option(
    "--screenshot",
    "screenshots",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A picture for the visual and ux packs.",
)
@cost_option
@click.option("--yes", is_flag=True, help="Consent to the workflow tier's cost.")
@click.option("--dry-run", is_flag=True, help="Show what would be sent, and send nothing.")
@json_option
def review(
    plan: Path | None,
    packs: tuple[str, ...],
    tier: Tier | None,
    reviewers: tuple[str, ...],
    base: str | None,
    slice_name: str,
    screenshots: tuple[Path, ...],
    max_cost: float | None,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> int:
    """Exits 0 once the round is complete, whatever it found.

    After a failure, running it again retries only the reviewers that did not finish.
    """
    work = open_work(plan, as_json)
    options = Options(
        packs=packs,
        tier=tier,
        reviewers=reviewers,
        base=base,
        slice_name=slice_name,
        screenshots=screenshots,
        max_cost=max_cost,
        consented=yes,
    )
    prepared = PreparedRound(work, options)
    if dry_run and as_json:
        _say_requests_json(prepared)
        return 0
    if dry_run:
        _say_requests(prepared)
        return 0
    if prepared.needs_consent and agrees(f"This would use {prepared.summary}. Go ahead?"):
        prepared.options = replace(options, consented=True)
    with LiveProgress() as emit:
        done = run_round(prepared, emit)
    if as_json:
        _say_round_json(work, done)
    else:
        _say_round(work, done)
    return 0 if done.completed else Incomplete.exit_code


@click.command("continue")
@plan_argument
@json_option
def continue_loop(plan: Path | None, as_json: bool) -> None:
    ledger = open_ledger(plan, as_json)
    go_on(ledger)
    finish(ledger, "More rounds are allowed.", as_json)


@click.command()
@click.argument("reports", metavar="REPORT...", nargs=-1, required=True, type=FILE)
@json_option
def merge(reports: tuple[Path, ...], as_json: bool) -> None:
    """A report is JSON: {"reviewer": NAME, "findings": [{"id": …, "claim": …}]}."""
    found = [finding for path in dict.fromkeys(reports) for finding in read_report(path)]
    merged = merge_findings(found)
    if as_json:
        say_json(findings=[finding_as_json(finding) for finding in merged])
        return
    mark_as_export(always=True)
    for finding in merged:
        say_finding(finding)
    say(f"{counted(len(found), 'finding')} in {counted(len(merged), 'group')}.")


def _findings_of(work: PlannedWork, done: Round) -> list[Listed]:
    """Of an incomplete round, what the reviewers that finished reported."""
    if done.completed:
        return current_findings(work.state)
    reports = done.reports.values()
    return [Listed(finding, History.NEW) for report in reports for finding in report.findings]


def _say_round(work: PlannedWork, done: Round) -> None:
    say_listed(_findings_of(work, done))
    gaps = coverage_gaps(work, done)
    if gaps.criteria:
        say_warning(f"Criteria with no code: {listed(gaps.criteria)}.")
    if gaps.files:
        say_warning(f"Code with no criterion: {listed(gaps.files)}.")
    if done.completed is None:
        say_fault(f"Round {done.number} is incomplete: {listed(done.errors)} failed.")
        say_next("retry only those", "review")
        return
    found = counted(len(done.findings), "finding")
    cost = f", ${done.usage.dollars:.2f}" if done.models else ""
    say_done(f"Round {done.number} is complete: {found} by {listed(done.reviewers)}{cost}.")
    say_next_step(work)


def _say_round_json(work: PlannedWork, done: Round) -> None:
    say_json(
        complete=done.completed is not None,
        round=done.number,
        scope=done.opened.scope,
        reviewer=", ".join(done.reviewers),
        reviewers=done.opened.seats,
        findings=[listed_as_json(each) for each in _findings_of(work, done)],
        errors=done.errors,
        uncovered=coverage_gaps(work, done),
        usage=done.usage,
    )


def _requests(prepared: PreparedRound) -> list[tuple[Seat, Request]]:
    return [(seat, prepared.request_for(seat)) for seat in prepared.seats if seat.is_model]


def _say_requests(prepared: PreparedRound) -> None:
    """What the reviewers share is shown once."""
    sections = {}
    for seat, request in _requests(prepared):
        sections["system"] = request.system
        sections["tools"] = msgspec.json.encode(tools_for(request)).decode()
        sections["images"] = ", ".join(image.name for image in request.images)
        sections[f"prompt {seat.part + 1}"] = request.shared
        sections[f"task of {seat.name} ({seat.reviewer})"] = request.task
    for title, text in sections.items():
        if text:
            say((f"── {title}\n", "strong"), text + "\n")
    tokens = f" Prompts: about {prepared.estimate.tokens:,} tokens." if sections else ""
    say(("Nothing was sent. ", "strong"), f"Would review with: {prepared.summary}.{tokens}")


def _say_requests_json(prepared: PreparedRound) -> None:
    requests = [
        {
            "seat": seat,
            "system": request.system,
            "prompt": request.shared,
            "task": request.task,
            "tools": tools_for(request),
            "images": [image.name for image in request.images],
        }
        for seat, request in _requests(prepared)
    ]
    say_json(complete=False, findings=[], requests=requests, estimate=prepared.estimate)
