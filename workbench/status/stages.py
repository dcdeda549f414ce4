"""The short mark that each of the six stages shows."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from workbench.domain.blockers import StageName
from workbench.review.blockers import why_outdated
from workbench.status.overview import Overview

Tone = Literal["good", "bad", "warn", "quiet"]


class Stage(NamedTuple):
    name: StageName
    mark: str = ""
    tone: Tone = "quiet"


def stages_of(overview: Overview) -> list[Stage]:
    """With no plan, the first four have no mark."""
    readers: list[Callable[[Overview], Stage]] = [_plan, _falsify, _freeze, _assess, _review, _gate]
    return [read(overview) for read in readers]


def _plan(overview: Overview) -> Stage:
    plan = overview.work.plan
    if plan is None:
        return Stage("Plan")
    if plan.problems:
        return Stage("Plan", "✗", "bad")
    if not plan.criteria or plan.first_placeholder:
        return Stage("Plan", "empty", "warn")
    return Stage("Plan", "✓", "good")


def _falsify(overview: Overview) -> Stage:
    frozen = overview.work.state.frozen
    if frozen and (frozen.retroactive or frozen.never_red):
        return Stage("Falsify", "late", "warn")
    if frozen:
        return Stage("Falsify", "✓", "good")
    if overview.falsification is None:
        return Stage("Falsify")
    if overview.falsification.holds:
        return Stage("Falsify", "✓", "good")
    return Stage("Falsify", "✗", "bad")


def _freeze(overview: Overview) -> Stage:
    frozen = overview.work.state.frozen
    if frozen is None:
        return Stage("Freeze")
    if overview.assessment.drifts:
        return Stage("Freeze", "drifted", "bad")
    return Stage("Freeze", frozen.hash[:6], "good")


def _assess(overview: Overview) -> Stage:
    if overview.work.state.frozen is None:
        return Stage("Assess")
    assessment = overview.assessment
    mark = f"{assessment.verified}/{len(assessment.rows)}"
    if any(
        row.verdict in ("failed", "contradicted", "weakened", "hollow") for row in assessment.rows
    ):
        return Stage("Assess", mark, "bad")
    return Stage("Assess", mark, "good" if assessment.holds else "warn")


def _review(overview: Overview) -> Stage:
    latest = overview.work.state.latest_round
    if latest is None:
        return Stage("Review")
    if latest.completed is None:
        seats = latest.opened.seats
        finished = sum(latest.has_finished(seat.name) for seat in seats)
        return Stage("Review", f"{finished}/{len(seats)}", "warn")
    if why_outdated(overview.work, latest):
        return Stage("Review", "stale", "warn")
    return Stage("Review", "✓", "good")


def _gate(overview: Overview) -> Stage:
    if overview.work.state.is_sealed:
        return Stage("Gate", "sealed")
    verdict = overview.verdict
    if verdict is None:
        return Stage("Gate", "ready", "warn")
    if verdict.verdict != "pass":
        return Stage("Gate", "blocked", "bad")
    return Stage("Gate", "plan ok" if verdict.scope == "plan" else "pass", "good")
