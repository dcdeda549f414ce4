"""One round of review, from the bundle to the findings."""

import os
from functools import cached_property

from msgspec.structs import replace

from workbench.domain.findings import Finding, Source
from workbench.domain.rounds import Seat
from workbench.errors import BadInput, Refused
from workbench.models.choose import HOW_TO_ADD_A_MODEL, RULES, choose_models, connect
from workbench.models.parallel import Done, Job, run_jobs
from workbench.models.prices import ASSUMED, price_of
from workbench.models.protocol import Backend, Budget, Request, Session
from workbench.plan.blanking import plan_version
from workbench.progress import Emit, Notice, ReviewerProgress, ignore
from workbench.review import prompt, tracking
from workbench.review.assignments import estimate, seat_reviewers
from workbench.review.bundle import Bundle, Options
from workbench.review.evidence import substantiate
from workbench.review.lenses import Tier
from workbench.review.loop import looks_too_clean, why_stopped
from workbench.review.merge import merge_findings
from workbench.review.refute import after_refutation, refutation_request
from workbench.review.rules_reviewer import review_by_rules
from workbench.review.submission import Submission, objection, read_submission, review_tool
from workbench.rules.selection import BUDGET
from workbench.store import cache
from workbench.store.config import user_config
from workbench.store.events import Opened, Reported
from workbench.store.gate_file import gate_hash
from workbench.store.review_history import Round
from workbench.text import counted, digest, listed
from workbench.work.model import Work
from workbench.work.plan_versions import store_plan


class OverBudget(BadInput):
    pass


class PreparedRound:
    """A round as it would be run. Making one sends nothing and records nothing."""

    def __init__(self, work: Work, options: Options) -> None:
        self.work, self.options = work, options
        self.config = user_config()
        drafters = {frozen.drafter for frozen in work.state.freezes}
        if work.plan:
            drafters.add(work.plan.drafter)
        models = choose_models(options.reviewers, self.config, drafters)
        self.models = {str(model): model for model in models if model.provider != RULES}
        self.bundle = Bundle(work, options)
        if self.bundle.images and not self.models:
            raise BadInput(f"Only a model can look at screenshots. {HOW_TO_ADD_A_MODEL}")
        self.tier: Tier = options.tier or self.bundle.packs[0].tier
        if options.tier is None and self.tier == "skeptic" and self.bundle.elevated:
            self.tier = "panel"
        self.prompts = prompt.shared_prompts(self.bundle, self.config.part_size)
        self.seats = seat_reviewers(self.bundle, self.tier, models, len(self.prompts))
        self.prices = {key: price_of(model.name, self.config) for key, model in self.models.items()}
        self.estimate = estimate(self.seats, self.prompts, self.prices)
        self.cap = options.max_cost or self.config.max_dollars

    @property
    def needs_consent(self) -> bool:
        return self.tier == "workflow" and bool(self.models) and not self.options.consented

    @property
    def summary(self) -> str:
        packs = "+".join(pack.name for pack in self.bundle.packs)
        if not self.models:
            return "the rules reviewer (contract lint and lesson patterns, no model)"
        return (
            f"{counted(len(self.seats), 'reviewer')} ({self.tier}; {', '.join(self.models)}) "
            f"and the {packs} lenses, about ${self.estimate.dollars:.2f}, capped at ${self.cap:g}"
        )

    def request_for(self, seat: Seat) -> Request:
        lenses = self.bundle.lenses
        mapper = next(each for each in self.seats if each.part == seat.part)
        return Request(
            system=prompt.SYSTEM,
            shared=self.prompts[seat.part],
            task=prompt.task_for(self.bundle, seat, self.bundle.shows_diff and seat is mapper),
            submit=review_tool(lenses),
            objection=lambda submitted: objection(submitted, lenses, seat.lenses),
            files=self.bundle.new,
            images=self.bundle.images,
        )

    @cached_property
    def inputs(self) -> str:
        given = (
            self.prompts,
            self.seats,
            self.bundle.images,
            self.work.change.tree,
            self.bundle.partial,
        )
        return digest(ascii(given) + self.bundle.slice)


def review(work: Work, options: Options, emit: Emit = ignore) -> Round:
    return run_round(PreparedRound(work, options), emit)


def run_round(plan: PreparedRound, emit: Emit = ignore) -> Round:
    """The round is complete only if every reviewer, and every refuter, gave a usable answer."""
    _require_permission(plan)
    _announce(plan, emit)
    backends = {name: connect(model, plan.config) for name, model in plan.models.items()}
    runner = _Runner(plan, _open(plan), backends, emit)
    if runner.gather():
        found = runner.merged()
        if (tested := runner.refute(found) if plan.tier == "workflow" else found) is not None:
            work = plan.work
            work.ledger.record(tracking.conclude(work.state, runner.opened, tested, plan.bundle))
            if looks_too_clean(work.state):
                emit(
                    Notice("Three rounds running found nothing. Try another --reviewer or --tier.")
                )
    return runner.round


def _require_permission(plan: PreparedRound) -> None:
    if stop := why_stopped(plan.work.state, plan.bundle.slice):
        raise Refused(
            f"The loop is stopped: {stop}. A person should look at the findings, and then run "
            "`workbench continue` to allow more rounds."
        )
    if plan.needs_consent:
        raise BadInput(f"This would use {plan.summary}. Pass --yes to consent to that cost.")
    if plan.estimate.dollars > plan.cap:
        raise OverBudget(f"This would use {plan.summary}. Raise the cap with --max-cost DOLLARS.")


def _announce(plan: PreparedRound, emit: Emit) -> None:
    emit(Notice(f"Reviewing with {plan.summary}."))
    if not plan.models:
        emit(Notice(HOW_TO_ADD_A_MODEL))
    if unpriced := [name for name, price in plan.prices.items() if not price.known]:
        emit(
            Notice(
                f"No price is known for {listed(unpriced)}, so it is counted at ${ASSUMED.input:g} "
                f"and ${ASSUMED.output:g} per million tokens. Set `prices` in your configuration."
            )
        )
    bundle = plan.bundle
    for problem in (*bundle.lessons.problems, *bundle.policies.problems):
        emit(Notice(f"Left out: {problem}"))
    if cut := [f"{c.left_out} of {c.policy.name}" for c in bundle.conventions if c.left_out]:
        emit(Notice(f"Over the budget of {BUDGET} instructions, and left out: {listed(cut)}."))
    if bundle.elevated:
        emit(Notice(f"Elevated, so a person must sign for it: {listed(bundle.elevated)}."))
    if plan.bundle.withheld:
        emit(Notice(f"Changed, but hidden from reviewers: {listed(plan.bundle.withheld)}."))


def _open(plan: PreparedRound) -> Opened:
    work, bundle = plan.work, plan.bundle
    opened = Opened(
        round=os.urandom(6).hex(),
        scope=work.state.scope,
        packs=[pack.name for pack in bundle.packs],
        tier=plan.tier,
        seats=plan.seats,
        tree=work.change.tree,
        base=bundle.base,
        plan=plan_version(work.plan) if work.plan else "",
        contract=work.state.frozen_hash,
        gate=gate_hash(work.repo, work.config),
        inputs=plan.inputs,
        slice=bundle.slice,
        partial=bundle.partial,
        withheld=bundle.withheld,
        text=store_plan(work.repo, work.plan) if work.plan and not work.state.frozen else "",
        rules={each.policy.name: each.sent for each in bundle.conventions},
        left_out={c.policy.name: c.left_out for c in bundle.conventions if c.left_out},
    )
    latest = work.state.latest_round
    if latest and not latest.completed and replace(latest.opened, round=opened.round) == opened:
        return latest.opened
    work.ledger.record(opened)
    return opened


class _Runner:
    def __init__(
        self, plan: PreparedRound, opened: Opened, backends: dict[str, Backend], emit: Emit
    ) -> None:
        self.plan, self.opened, self.backends, self.emit = plan, opened, backends, emit
        self.budget = Budget(plan.cap)

    @property
    def round(self) -> Round:
        return self.plan.work.state.rounds[self.opened.round]

    def gather(self) -> bool:
        """Run the reviewers that have not finished yet."""
        jobs: list[Job[Submission]] = []
        seats = {seat.name: seat for seat in self.plan.seats}
        for seat in seats.values():
            if self._finished(seat.name):
                self.emit(ReviewerProgress(seat.name, "done", "kept from the last attempt"))
            else:
                jobs.append(self._review_job(seat))
        for done in run_jobs(jobs, self.budget, self.plan.config, self.emit):
            self._record(done, seats[done.name])
        return all(map(self._finished, seats))

    def merged(self) -> list[Finding]:
        reports = [self.round.reports[seat.name] for seat in self.plan.seats]
        found = [finding for report in reports for finding in report.findings]
        left = tracking.unfinished_findings(self.plan.work.state, self.opened, self.plan.bundle)
        return merge_findings(found + left)

    def refute(self, found: list[Finding]) -> list[Finding] | None:
        serious = {
            f"refuter {number}": finding
            for number, finding in enumerate(found, 1)
            if finding.status == "open" and finding.severity != "minor" and self.backends
        }
        jobs = [self._refute_job(n, each) for n, each in serious.items() if not self._finished(n)]
        for done in run_jobs(jobs, self.budget, self.plan.config, self.emit):
            self._record(done, None)
        if not all(map(self._finished, serious)):
            return None
        names = (f"refuter {number}" for number in range(1, len(found) + 1))
        return [
            self.round.reports[name].findings[0] if name in serious else finding
            for name, finding in zip(names, found, strict=True)
        ]

    def _finished(self, name: str) -> bool:
        return name in self.round.reports and not self.round.reports[name].error

    def _review_job(self, seat: Seat) -> Job[Submission]:
        bundle = self.plan.bundle

        def run(session: Session) -> Submission:
            if seat.reviewer == RULES:
                return review_by_rules(bundle)
            submitted = self.backends[seat.reviewer].ask(self.plan.request_for(seat), session)
            return read_submission(
                submitted, bundle.lenses, [c.policy for c in bundle.conventions if c.sent]
            )

        return Job(seat.name, run, f"{seat.reviewer} {seat.part}")

    def _refute_job(self, name: str, finding: Finding) -> Job[Submission]:
        finders = {source.model for source in finding.sources}
        model = min(self.backends, key=lambda each: each in finders)

        def run(session: Session) -> Submission:
            answer = self.backends[model].ask(
                refutation_request(self.plan.bundle, finding), session
            )
            return Submission([after_refutation(self.plan.bundle, finding, answer)], [])

        return Job(name, run, model)

    def _record(self, done: Done[Submission], seat: Seat | None) -> None:
        work, result = self.plan.work, done.result or Submission([], [])
        findings = [
            replace(
                substantiate(each, self.plan.bundle),
                sources=[Source(seat.name, each.id, seat.reviewer, each.claim)],
            )
            if seat
            else each
            for each in result.findings
        ]
        key = f"{self.opened.round} {done.name}"
        cache.save(work.repo, "transcripts", key, done.session.transcript)
        work.ledger.record(
            Reported(
                self.opened.round,
                done.name,
                done.seconds,
                done.session.usage,
                done.error,
                findings,
                result.probes,
                result.coverage,
            )
        )
