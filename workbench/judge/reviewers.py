"""How often people confirmed what each reviewer found."""

from msgspec import Struct

from workbench.git.repository import Repository
from workbench.judge.agreement import Interval, wilson
from workbench.store.ledger import plan_ledgers


class Standing(Struct):
    found: int = 0
    confirmed: int = 0
    dismissed: int = 0
    share: float | None = None
    """Of those that a person triaged, the share that they confirmed."""
    interval: Interval | None = None


class Standings(Struct):
    models: dict[str, Standing] = {}
    lenses: dict[str, Standing] = {}


def reviewer_standings(repo: Repository | None) -> Standings:
    standings = Standings()
    for ledger in plan_ledgers(repo) if repo else ():
        for tracked in ledger.state.findings.values():
            word = tracked.triage.status if tracked.triage else ""
            models = dict.fromkeys(source.model for source in tracked.finding.sources)
            for standing in (
                *(standings.models.setdefault(model, Standing()) for model in models),
                standings.lenses.setdefault(tracked.finding.lens, Standing()),
            ):
                standing.found += 1
                standing.confirmed += word == "confirmed"
                standing.dismissed += word == "dismissed"
    for standing in (*standings.models.values(), *standings.lenses.values()):
        if triaged := standing.confirmed + standing.dismissed:
            standing.share = standing.confirmed / triaged
            standing.interval = wilson(standing.confirmed, triaged)
    return standings
