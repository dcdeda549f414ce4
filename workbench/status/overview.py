"""Where a plan stands: its six stages, and what to do next."""

from functools import cached_property
from typing import Literal

from msgspec import Struct

from workbench.contract.assess import Assessment, assess
from workbench.contract.elevation import Elevation
from workbench.contract.falsify import Falsification, current_falsification
from workbench.contract.sign_off import awaiting_acceptance
from workbench.contract.strays import stray_paths
from workbench.contract.workspace import Workspace
from workbench.errors import BadInput
from workbench.gate.verdict import Verdict, judge, outdated, seal
from workbench.marks import STAGES
from workbench.plan.lint import placeholder_check
from workbench.review.tracking import reason_to_stop
from workbench.text import counted, listed

Tone = Literal["good", "bad", "warn", "quiet"]


class Stage(Struct):
    name: str
    mark: str = ""
    tone: Tone = "quiet"


class Next(Struct):
    stage: str
    text: str
    command: str = ""
    """The subcommand that does it."""


class Overview:
    def __init__(self, work: Workspace) -> None:
        self.work = work

    @cached_property
    def falsification(self) -> Falsification | None:
        return current_falsification(self.work)

    @cached_property
    def assessment(self) -> Assessment:
        return assess(self.work)

    @cached_property
    def verdict(self) -> Verdict | None:
        """Only once a person has asked to see it."""
        latest = self.work.state.latest_round
        if not (latest and latest.revealed):
            return None
        try:
            return judge(self.work)
        except BadInput as error:
            return Verdict("blocked", self.work.state.scope, [str(error)])

    @cached_property
    def stages(self) -> list[Stage]:
        marks = (self._plan, self._falsify, self._freeze, self._assess, self._review, self._gate)
        return [Stage(name, *mark()) for name, mark in zip(STAGES, marks, strict=True)]

    @cached_property
    def next(self) -> Next:
        work = self.work
        if work.state.closed:
            return Next("Plan", "nothing; this plan is closed")
        if problems := work.plan.problems:
            return Next("Plan", f"mend line {problems[0].line}: {problems[0].message}", "lint")
        if work.state.frozen is None:
            return self._before_freeze()
        return self._to_meet_contract() or self._to_pass_gate()

    def _plan(self) -> tuple[str, Tone]:
        if self.work.plan.problems:
            return "✗", "bad"
        written = self.work.plan.criteria and not placeholder_check(self.work.plan)
        return ("✓", "good") if written else ("empty", "warn")

    def _falsify(self) -> tuple[str, Tone]:
        if frozen := self.work.state.frozen:
            return ("late", "warn") if frozen.retroactive or frozen.never_red else ("✓", "good")
        if self.falsification is None:
            return "", "quiet"
        return ("✓", "good") if self.falsification.holds else ("✗", "bad")

    def _freeze(self) -> tuple[str, Tone]:
        if (frozen := self.work.state.frozen) is None:
            return "", "quiet"
        return ("drifted", "bad") if self.assessment.drifts else (frozen.hash[:6], "good")

    def _assess(self) -> tuple[str, Tone]:
        if self.work.state.frozen is None:
            return "", "quiet"
        found = self.assessment
        mark = f"{found.verified}/{len(found.rows)}"
        if any(row.verdict in ("failed", "contradicted") for row in found.rows):
            return mark, "bad"
        return mark, "good" if found.holds else "warn"

    def _review(self) -> tuple[str, Tone]:
        if (latest := self.work.state.latest_round) is None:
            return "", "quiet"
        if latest.completed is None:
            seats = latest.opened.seats
            done = sum(s.name in latest.reports and not latest.reports[s.name].error for s in seats)
            return f"{done}/{len(seats)}", "warn"
        return ("stale", "warn") if outdated(self.work, latest) else ("✓", "good")

    def _gate(self) -> tuple[str, Tone]:
        if seal(self.work):
            return "sealed", "quiet"
        if self.verdict is None:
            return "ready", "warn"
        if self.verdict.verdict != "pass":
            return "blocked", "bad"
        return "pass" if self.verdict.scope == "code" else "plan ok", "good"

    def _before_freeze(self) -> Next:
        work = self.work
        if not work.plan.criteria:
            return Next("Plan", "add criteria, or review the plan as it is", "draft")
        if blank := placeholder_check(work.plan):
            return Next("Plan", f"write the criteria, from line {blank.line}", "lint")
        if work.checked and self.falsification is None:
            return Next("Falsify", "prove the checks red", "falsify")
        if self.falsification and not self.falsification.holds:
            if green := listed(each.id for each in self.falsification.already_green):
                return Next("Falsify", f"sharpen {green} (already green), then rerun", "falsify")
            return Next("Falsify", self.falsification.objections[0], "falsify")
        return Next("Freeze", "freeze the contract", "freeze")

    def _to_meet_contract(self) -> Next | None:
        work, found = self.work, self.assessment

        def named(*verdicts: str, manual: bool = False) -> str:
            rows = (row for row in found.rows if (row.criterion.command is None) == manual)
            return listed(row.criterion.id for row in rows if row.verdict in verdicts)

        if found.drifts:
            return Next(
                "Freeze", "undo the drift, or refreeze with a reason", "freeze --reason TEXT"
            )
        if wrong := named("failed", "contradicted"):
            return Next("Assess", f"mend {wrong}, then verify", "verify")
        if owed := named("stale", "unverified"):
            text = f"verify {owed}" if work.changes else "implement the plan, then verify"
            return Next("Assess", text, "verify")
        if unsigned := named("stale", "unverified", manual=True):
            return Next("Assess", f"check {unsigned} yourself, and sign", "sign ID")
        if waiting := [*awaiting_acceptance(work), *(each.problem for each in work.damage)]:
            return Next("Freeze", f"accept or undo: {waiting[0]}", "accept --reason TEXT")
        if found.objections:
            return Next("Assess", found.objections[0], "verify")
        if strays := stray_paths(work):
            return Next("Freeze", f"revert {listed(strays)} (outside allow)", "revert")
        return None

    def _to_pass_gate(self) -> Next:
        work, latest = self.work, self.work.state.latest_round
        if self.verdict and self.verdict.verdict == "pass":
            return Next("Gate", "nothing; the gate passed, so commit and merge")
        if latest is None:
            return Next("Review", "send the reviewers", "review")
        if latest.completed is None or outdated(work, latest):
            if stop := reason_to_stop(work.state):
                return Next("Review", f"decide whether to go on: {stop}", "continue")
            text = "review the new code" if latest.completed else "finish the review"
            return Next("Review", text, "review")
        if unsigned := listed(Elevation(work).unsigned):
            return Next("Gate", f"read the elevated {unsigned}, and sign", "sign elevated")
        if self.verdict is None:
            return Next("Gate", "open the gate", "gate")
        if against := [f for rule in self.verdict.rules if rule.reasons for f in rule.findings]:
            return Next("Review", f"fix or triage {counted(len(against), 'finding')}", "feedback")
        return Next("Gate", self.verdict.reasons[0], "gate")
