"""All that the screen shows of the work, read in one go, away from the keys."""

from functools import cached_property

from msgspec.structs import replace

from workbench.contract.acceptance import CLEARED_BY_ACCEPTING, Pending, pending
from workbench.contract.blockers import unaccepted
from workbench.domain.blockers import Blocker, BlockerKind, in_order
from workbench.gate.verdict import Verdict, find_verdict
from workbench.git.trees import Disk
from workbench.plan.lint import lint
from workbench.review.coverage import Gaps, coverage_gaps
from workbench.review.drafts import recover_drafts
from workbench.review.listing import History, Listed, current_findings
from workbench.review.notes import Placed, as_finding, place_notes
from workbench.review.quotes import locate
from workbench.status.overview import Overview
from workbench.status.stages import stages_of
from workbench.tui.content.pins import Pin
from workbench.tui.names import STAGE_VIEWS, ViewName
from workbench.work.model import Work


class ViewModel:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.recovered_drafts = recover_drafts(work.ledger)
        self.overview = Overview(work)
        self.stages = stages_of(self.overview)
        self.next = self.overview.next
        self.rows = {row.criterion.id: row for row in self.overview.assessment.rows}
        falsification = self.overview.falsification
        self._falsify_labels = falsification.labels if falsification else {}
        self.problems = lint(work.plan) if work.plan else []
        blockers = self._contract_blockers()
        self.to_accept = _of_kind(blockers, *CLEARED_BY_ACCEPTING)
        self.pending = pending(work) if self.to_accept else Pending([])
        self.accepted_tests = work.state.baselines.accepted
        self.strays: list[str] = []
        for blocker in _of_kind(blockers, BlockerKind.OUTSIDE_ALLOW):
            self.strays += blocker.subjects
        self.round = work.state.latest_round
        self.gaps = coverage_gaps(work, self.round) if self.round else Gaps()
        pins = [self._pin_finding(listed) for listed in self._findings()]
        pins += [_pin_note(placed) for placed in place_notes(work.ledger)]
        self.pins = sorted(pins, key=lambda pin: pin.finding.rank)

    @property
    def next_view(self) -> ViewName:
        """Where the next step is taken. With no plan, accepting is done at the gate."""
        view = STAGE_VIEWS[self.next.stage]
        if view.needs_plan and self.work.plan is None:
            return ViewName.GATE
        return view

    @property
    def next_is_to_accept(self) -> bool:
        blocker = self.next.blocker
        return blocker is not None and blocker.kind in CLEARED_BY_ACCEPTING

    @cached_property
    def verdict(self) -> Verdict | None:
        """None while the gate is ready but unopened: its file is not read until a person asks."""
        if self.work.state.is_sealed:
            return find_verdict(self.work, assessment=self.overview.assessment)
        return self.overview.verdict

    @property
    def to_sign(self) -> list[Blocker]:
        if self.verdict:
            return _of_kind(self.verdict.blockers, BlockerKind.ELEVATED)
        return _of_kind(self.overview.blockers, BlockerKind.ELEVATED)

    def state_of(self, name: str) -> str:
        """The one word for where a criterion stands."""
        row = self.rows[name]
        if self.work.state.frozen or row.run:
            return row.verdict
        if name in self._falsify_labels:
            return self._falsify_labels[name]
        return "not run" if row.criterion.command else "manual"

    def _contract_blockers(self) -> list[Blocker]:
        blockers = self.overview.contract_blockers
        if self.work.state.scope == "plan":
            # The overview leaves these out until the freeze, but they block a plan's review too.
            return in_order([*blockers, *unaccepted(self.work)])
        return blockers

    def _findings(self) -> list[Listed]:
        """With those that have come in so far, if the latest round is not complete."""
        findings = current_findings(self.work.state)
        if self.round and not self.round.completed:
            for seat, report in self.round.reports.items():
                for finding in report.findings:
                    named = replace(finding, id=f"{seat} {finding.id}")
                    findings.append(Listed(named, History.ROUND_NOT_COMPLETE))
        return findings

    def _pin_finding(self, listed: Listed) -> Pin:
        finding = listed.finding
        was_located = finding.line and finding.status != "unsubstantiated"
        if was_located and not finding.cites_removed_lines:
            text = Disk(self.work.repo).text(finding.path) or ""
            span = locate(finding.quote, text, finding.line)
            if span:
                finding = replace(finding, line=span[0])
        return Pin(finding, self._remarks(listed), removed=finding.cites_removed_lines)

    def _remarks(self, listed: Listed) -> list[str]:
        finding = listed.finding
        seats = len(self.round.opened.seats) if self.round else 0
        remarks = [finding.lens]
        if finding.status != "open":
            remarks.append(finding.status)
        remarks.append(listed.history)
        if seats > 1 and seats >= finding.votes:
            remarks.append(f"{finding.votes} of {seats} reviewers")
        remarks.append(finding.rule)
        if finding.advisory:
            remarks.append("advisory")
        if listed.after_reveal:
            remarks.append("triaged after the reveal")
        if finding.status == "unsubstantiated":
            remarks.append("quote not found")
        return [remark for remark in dict.fromkeys(remarks) if remark]


def _of_kind(blockers: list[Blocker], *kinds: BlockerKind) -> list[Blocker]:
    return [blocker for blocker in blockers if blocker.kind in kinds]


def _pin_note(placed: Placed) -> Pin:
    note = placed.note
    remarks = [f"note by {note.by}"]
    if note.status == "resolved":
        remarks.append("resolved")
    if placed.gone:
        remarks.append(History.NOTE_TEXT_GONE)
    return Pin(replace(as_finding(note), line=placed.line), remarks, note, note.removed)
