"""review, continue and merge."""

from pathlib import Path

import click
from msgspec.structs import replace

from workbench.cli.common import (
    FILE,
    begin,
    plan_argument,
    reviewer_option,
    say_next,
    slice_option,
)
from workbench.cli.findings import finding_as_json, listed_as_json, say_finding, say_listed
from workbench.cli.live import LiveProgress
from workbench.cli.output import agrees, json_option, mark_as_export, say, say_json
from workbench.cli.status import finish
from workbench.contract.workspace import Workspace
from workbench.errors import Incomplete
from workbench.models.choose import RULES
from workbench.models.tools import tools_for
from workbench.review.bundle import Options
from workbench.review.coverage import coverage_gaps
from workbench.review.lenses import Tier
from workbench.review.merge import merge_findings
from workbench.review.round import PreparedRound, run_round
from workbench.review.saved_reports import read_report
from workbench.review.tracking import Listed, current_findings
from workbench.review.triage import go_on
from workbench.store.state import Round
from workbench.text import counted, listed

tier_option = click.option(
    "--tier",
    type=click.Choice(["skeptic", "panel", "workflow"]),
    help="One reviewer, three, or one for each lens with a second opinion on each finding.",
)
cost_option = click.option(
    "--max-cost",
    type=click.FloatRange(0, min_open=True),
    metavar="DOLLARS",
    help="The spending cap.",
)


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
    work = begin(plan, as_json)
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
    if dry_run:
        _say_requests(prepared, as_json)
        return 0
    if prepared.needs_consent and agrees(f"This would use {prepared.summary}. Go ahead?"):
        prepared.options = replace(options, consented=True)
    with LiveProgress() as emit:
        done = run_round(prepared, emit)
    _say_round(work, done, as_json)
    return 0 if done.completed else Incomplete.exit_code


def _say_round(work: Workspace, done: Round, as_json: bool) -> None:
    shown = current_findings(work.state)
    if done.completed is None:
        reports = done.reports.values()
        shown = [Listed(finding, "new") for report in reports for finding in report.findings]
    gaps = coverage_gaps(work, done)
    errors = {name: report.error for name, report in done.reports.items() if report.error}
    reviewers = list(dict.fromkeys(seat.reviewer for seat in done.opened.seats))
    if as_json:
        say_json(
            complete=done.completed is not None,
            round=done.number,
            scope=done.opened.scope,
            reviewer=", ".join(reviewers),
            reviewers=done.opened.seats,
            findings=list(map(listed_as_json, shown)),
            errors=errors,
            uncovered=gaps,
            usage=done.usage,
        )
        return
    say_listed(shown)
    if gaps.criteria:
        say(("! ", "warn"), f"Criteria with no code: {listed(gaps.criteria)}.")
    if gaps.files:
        say(("! ", "warn"), f"Code with no criterion: {listed(gaps.files)}.")
    if done.completed is None:
        say(("✗ ", "bad"), f"Round {done.number} is incomplete: {listed(errors)} failed.")
        say(("Next: ", "strong"), "retry only those", ("  workbench review", "code"))
        return
    found = counted(len(done.completed.findings), "finding")
    cost = f", ${done.usage.dollars:.2f}" if done.models else ""
    say(("✓ ", "good"), f"Round {done.number} is complete: {found} by {listed(reviewers)}{cost}.")
    say_next(work)


def _say_requests(prepared: PreparedRound, as_json: bool) -> None:
    asked = [
        (seat, prepared.request_for(seat)) for seat in prepared.seats if seat.reviewer != RULES
    ]
    if as_json:
        requests = [
            {"seat": seat, "system": r.system, "prompt": r.shared, "task": r.task}
            | {"tools": tools_for(r), "images": [image.name for image in r.images]}
            for seat, r in asked
        ]
        say_json(complete=False, findings=[], requests=requests, estimate=prepared.estimate)
        return
    import msgspec

    sections = {}
    for seat, request in asked:
        sections["system"] = request.system
        sections["tools"] = msgspec.json.encode(tools_for(request)).decode()
        sections["images"] = ", ".join(image.name for image in request.images)
        sections[f"prompt {seat.part + 1}"] = request.shared
        sections[f"task of {seat.name} ({seat.reviewer})"] = request.task
    for title, text in sections.items():
        if text:
            say((f"── {title}\n", "strong"), text + "\n")
    tokens = f" Prompts: about {prepared.estimate.tokens:,} tokens." if asked else ""
    say(("Nothing was sent. ", "strong"), f"Would review with: {prepared.summary}.{tokens}")


@click.command("continue")
@plan_argument
@json_option
def continue_loop(plan: Path | None, as_json: bool) -> None:
    work = begin(plan, as_json)
    go_on(work)
    finish(work, "More rounds are allowed.", as_json)


@click.command()
@click.argument("reports", metavar="REPORT...", nargs=-1, required=True, type=FILE)
@json_option
def merge(reports: tuple[Path, ...], as_json: bool) -> None:
    """A report is JSON: {"reviewer": NAME, "findings": [{"id": …, "claim": …}]}."""
    found = [finding for path in dict.fromkeys(reports) for finding in read_report(path)]
    merged = merge_findings(found)
    if as_json:
        say_json(findings=list(map(finding_as_json, merged)))
        return
    mark_as_export(always=True)
    for finding in merged:
        say_finding(finding)
    say(f"{counted(len(found), 'finding')} in {counted(len(merged), 'group')}.")
