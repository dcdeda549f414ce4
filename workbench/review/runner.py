"""Run the reviewers and refuters of an open round, and record each report as it comes in."""

from msgspec.structs import replace

from workbench.domain.findings import Finding, Source
from workbench.domain.rounds import Seat
from workbench.models.parallel import Done, Job, run_jobs
from workbench.models.protocol import Backend, Budget, Session
from workbench.progress import Emit, ReviewerProgress
from workbench.review.evidence import substantiate
from workbench.review.merge import merge_findings
from workbench.review.prepared import PreparedRound
from workbench.review.refute import after_refutation, refutation_request
from workbench.review.rules_reviewer import review_by_rules
from workbench.review.submission import Submission, read_submission
from workbench.review.tracking import unfinished_findings
from workbench.store import cache
from workbench.store.events import Opened, Reported
from workbench.store.review_history import Round


class RoundRunner:
    """Whoever finished in an earlier attempt at the round is not asked again."""

    def __init__(
        self, prepared: PreparedRound, opened: Opened, backends: dict[str, Backend], emit: Emit
    ) -> None:
        self._prepared = prepared
        self._work = prepared.work
        self._bundle = prepared.bundle
        self._opened = opened
        self._backends = backends
        self._emit = emit
        self._budget = Budget(prepared.cap)

    def collect_findings(self) -> list[Finding] | None:
        """The merged findings; None if a reviewer or a refuter failed."""
        self._run_reviewers()
        if not all(self._round.has_finished(seat.name) for seat in self._prepared.seats):
            return None
        findings = self._merge_reports()
        if self._prepared.tier == "workflow" and self._backends:
            return self._run_refuters(findings)
        return findings

    @property
    def _round(self) -> Round:
        return self._work.state.rounds[self._opened.round]

    def _run_reviewers(self) -> None:
        seats = {seat.name: seat for seat in self._prepared.seats}
        jobs = []
        for seat in seats.values():
            if self._round.has_finished(seat.name):
                self._emit(ReviewerProgress(seat.name, "done", "kept from the last attempt"))
            else:
                jobs.append(self._review_job(seat))
        for done in run_jobs(jobs, self._budget, self._prepared.config, self._emit):
            submission = done.result or Submission([], [])
            findings = [self._as_reported(each, seats[done.name]) for each in submission.findings]
            self._record(done, replace(submission, findings=findings))

    def _review_job(self, seat: Seat) -> Job[Submission]:
        bundle = self._bundle

        def run(session: Session) -> Submission:
            if not seat.is_model:
                return review_by_rules(bundle)
            submitted = self._backends[seat.reviewer].ask(self._prepared.request_for(seat), session)
            policies = [chosen.policy for chosen in bundle.sent_conventions]
            return read_submission(submitted, bundle.lenses, policies)

        return Job(seat.name, run, prefix=f"{seat.reviewer} {seat.part}")

    def _as_reported(self, finding: Finding, seat: Seat) -> Finding:
        """With its quote looked up, and its reviewer named."""
        source = Source(seat.name, finding.id, seat.reviewer, finding.claim)
        return replace(substantiate(finding, self._bundle), sources=[source])

    def _merge_reports(self) -> list[Finding]:
        findings = []
        for seat in self._prepared.seats:
            findings += self._round.reports[seat.name].findings
        findings += unfinished_findings(self._work.state, self._opened, self._bundle)
        return merge_findings(findings)

    def _run_refuters(self, findings: list[Finding]) -> list[Finding] | None:
        """The findings, with each serious one as its refuter left it; None if a refuter failed."""
        by_refuter = {f"refuter {number}": finding for number, finding in enumerate(findings, 1)}
        refuters = [
            name
            for name, finding in by_refuter.items()
            if finding.status == "open" and finding.is_serious
        ]
        waiting = [name for name in refuters if not self._round.has_finished(name)]
        jobs = [self._refute_job(name, by_refuter[name]) for name in waiting]
        for done in run_jobs(jobs, self._budget, self._prepared.config, self._emit):
            self._record(done, done.result or Submission([], []))
        if not all(self._round.has_finished(name) for name in refuters):
            return None
        for name in refuters:
            by_refuter[name] = self._round.reports[name].findings[0]
        return list(by_refuter.values())

    def _refute_job(self, name: str, finding: Finding) -> Job[Submission]:
        model = self._refuting_model(finding)

        def run(session: Session) -> Submission:
            answer = self._backends[model].ask(refutation_request(self._bundle, finding), session)
            return Submission([after_refutation(self._bundle, finding, answer)], [])

        return Job(name, run, prefix=model)

    def _refuting_model(self, finding: Finding) -> str:
        """One that did not report the finding, if there is one."""
        models = list(self._backends)
        finders = {source.model for source in finding.sources}
        return next((model for model in models if model not in finders), models[0])

    def _record(self, done: Done[Submission], submission: Submission) -> None:
        key = f"{self._opened.round} {done.name}"
        cache.save(self._work.repo, "transcripts", key, done.session.transcript)
        report = Reported(
            round=self._opened.round,
            seat=done.name,
            seconds=done.seconds,
            usage=done.session.usage,
            error=done.error,
            findings=submission.findings,
            probes=submission.probes,
            coverage=submission.coverage,
        )
        self._work.ledger.record(report)
