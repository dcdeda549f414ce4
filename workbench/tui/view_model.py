"""All that the screen shows of a plan, read in one go, away from the keys."""

from msgspec.structs import replace

from workbench.contract.sign_off import awaiting_acceptance
from workbench.contract.strays import stray_paths
from workbench.git.repository import Repository
from workbench.git.trees import Disk
from workbench.plan.lint import lint
from workbench.review.coverage import Gaps, coverage_gaps
from workbench.review.drafts import recover_drafts
from workbench.review.listing import History, Listed, current_findings
from workbench.review.notes import as_finding, place_notes
from workbench.review.quotes import locate
from workbench.status.overview import Overview
from workbench.status.stages import stages_of
from workbench.store.ledger import PlanLedger
from workbench.tui.content.pins import Pin
from workbench.work.model import open_planned


class Scene:
    def __init__(self, repo: Repository, path: str) -> None:
        self.work = work = open_planned(PlanLedger(repo, path))
        self.recovered = recover_drafts(work.ledger)
        self.overview = overview = Overview(work)
        self.stages, self.next = stages_of(overview), overview.next
        self.rows = {row.criterion.id: row for row in overview.assessment.rows}
        self.labels = overview.falsification.labels if overview.falsification else {}
        self.problems = lint(work.plan)
        self.strays = stray_paths(work)
        self.awaiting = [
            *awaiting_acceptance(work.ledger, work.config),
            *(each.problem for each in work.ledger.damage),
        ]
        self.round = work.state.latest_round
        self.gaps = coverage_gaps(work, self.round) if self.round else Gaps()
        self.pins = sorted([*self._findings(), *self._notes()], key=lambda pin: pin.finding.rank)

    def state_of(self, name: str) -> str:
        """The one word for where a criterion stands."""
        row = self.rows[name]
        if self.work.state.frozen or row.run:
            return row.verdict
        return self.labels.get(name, "not run" if row.criterion.command else "manual")

    def _findings(self) -> list[Pin]:
        shown = current_findings(self.work.state)
        if self.round and not self.round.completed:
            shown += [
                Listed(replace(finding, id=f"{name} {finding.id}"), History.ROUND_NOT_COMPLETE)
                for name, report in self.round.reports.items()
                for finding in report.findings
            ]
        return list(map(self._pin, shown))

    def _pin(self, listed: Listed) -> Pin:
        finding, removed = listed.finding, listed.finding.anchor.startswith("file:")
        seats = len(self.round.opened.seats) if self.round else 0
        remarks = [finding.lens, "" if finding.status == "open" else finding.status, listed.history]
        remarks += [f"{finding.votes} of {seats} reviewers"] * (
            seats > 1 and seats >= finding.votes
        )
        remarks += [finding.rule, "advisory" * finding.advisory]
        remarks += ["triaged after the reveal"] * listed.after_reveal
        if finding.status == "unsubstantiated":
            remarks.append("quote not found")
        elif finding.line and not removed:
            text = Disk(self.work.repo).text(finding.path) or ""
            if span := locate(finding.quote, text, finding.line):
                finding = replace(finding, line=span[0])
        return Pin(finding, list(dict.fromkeys(filter(None, remarks))), removed=removed)

    def _notes(self) -> list[Pin]:
        return [
            Pin(
                replace(as_finding(each.note), line=each.line),
                [f"note by {each.note.by}"]
                + ["resolved"] * (each.note.status == "resolved")
                + ["its text is gone"] * each.gone,
                each.note,
                each.note.removed,
            )
            for each in place_notes(self.work.ledger)
        ]
