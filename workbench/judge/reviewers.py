"""How often people confirmed what each reviewer found."""

from msgspec import Struct

from workbench.git.repository import Repository
from workbench.judge.agreement import Interval, share, wilson
from workbench.store.ledger import plan_ledgers
from workbench.store.review_history import Tracked


class ReviewerScore(Struct):
    found: int = 0
    confirmed: int = 0
    dismissed: int = 0
    share: float | None = None
    """Of those that a person triaged, the share that they confirmed."""
    interval: Interval | None = None

    @property
    def triaged(self) -> int:
        return self.confirmed + self.dismissed


class ReviewerScores(Struct):
    models: dict[str, ReviewerScore] = {}
    lenses: dict[str, ReviewerScore] = {}


def reviewer_standings(repo: Repository | None) -> ReviewerScores:
    if repo is None:
        return ReviewerScores()
    by_model: dict[str, list[Tracked]] = {}
    by_lens: dict[str, list[Tracked]] = {}
    for ledger in plan_ledgers(repo):
        for tracked in ledger.state.findings.values():
            # A finding counts once for a model, however many of its reviewers reported it.
            for model in dict.fromkeys(source.model for source in tracked.finding.sources):
                by_model.setdefault(model, []).append(tracked)
            by_lens.setdefault(tracked.finding.lens, []).append(tracked)
    return ReviewerScores(
        models={model: _score(findings) for model, findings in by_model.items()},
        lenses={lens: _score(findings) for lens, findings in by_lens.items()},
    )


def _score(findings: list[Tracked]) -> ReviewerScore:
    statuses = [tracked.triage.status for tracked in findings if tracked.triage]
    score = ReviewerScore(len(findings), statuses.count("confirmed"), statuses.count("dismissed"))
    score.share = share(score.confirmed, score.triaged)
    score.interval = wilson(score.confirmed, score.triaged)
    return score
