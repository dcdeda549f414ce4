"""Which strategy to use for a kind of task: Thompson sampling on results that can be believed."""

from collections.abc import Iterable
from random import Random

from msgspec import Struct

from workbench.errors import BadInput
from workbench.judge.agreement import all_figures
from workbench.judge.records import Choice, Contest, TaskKind
from workbench.judge.store import JudgeStore

FEWEST_RESULTS = 5
TOO_CLOSE = 0.1
COMPETE = "compete"
"""The route when no strategy is clearly the best."""


class Tally(Struct):
    wins: int = 0
    losses: int = 0
    sample: float = 0

    @property
    def results(self) -> int:
        return self.wins + self.losses


class Route(Struct):
    kind: TaskKind
    route: str
    """A strategy's name, or `compete`."""
    why: str
    rivals: list[str]
    """The two that have most to gain from competing."""
    strategies: dict[str, Tally]


def trusted_judges(store: JudgeStore) -> list[str]:
    return [name for name, figures in all_figures(store).items() if figures.trusted]


def believed_winner(store: JudgeStore, contest: Contest, trusted: list[str]) -> Choice | None:
    """The contract's word, else a person's, else that of the trusted judges if they agree."""
    if any(side.error and side.failures for side in (contest.a, contest.b)):
        return None  # A command that crashed says nothing about how good its strategy is.
    label = store.choice_on(contest.pair)
    if label:
        return contest.winner(label)
    decisions = store.decisions_on(contest.pair)
    winners = {decision.winner for decision in decisions if decision.judge in trusted}
    agreed = winners.pop() if len(winners) == 1 else None
    return contest.winner(agreed)


def tally(store: JudgeStore, kind: TaskKind) -> dict[str, Tally]:
    """Every strategy that has competed, with its results on this kind of task."""
    tallies: dict[str, Tally] = {}
    trusted = trusted_judges(store)
    for contest in store.contests.values():
        if not (contest.a.strategy and contest.b.strategy):
            continue
        a = tallies.setdefault(contest.a.strategy, Tally())
        b = tallies.setdefault(contest.b.strategy, Tally())
        if contest.kind != kind:
            continue
        winner = believed_winner(store, contest, trusted)
        if winner == "a":
            a.wins += 1
            b.losses += 1
        elif winner == "b":
            b.wins += 1
            a.losses += 1
    return tallies


def route(kind: TaskKind, tallies: dict[str, Tally], names: Iterable[str], random: Random) -> Route:
    """Among `names`, or among all that have competed if there are none."""
    candidates = list(names) or list(tallies)
    drawn = {name: _draw(tallies.get(name, Tally()), random) for name in candidates}
    if len(drawn) < 2:
        raise BadInput("Routing needs two strategies. Add `strategies` to your configuration.")
    ranked = sorted(drawn, key=lambda name: -drawn[name].sample)
    untested = [name for name in ranked if drawn[name].results < FEWEST_RESULTS]
    if untested:
        tested = [name for name in ranked if name not in untested]
        why = f"{untested[0]} has under {FEWEST_RESULTS} results that count"
        return Route(kind, COMPETE, why, [*untested, *tested][:2], drawn)
    best, second = ranked[:2]
    lead = drawn[best].sample - drawn[second].sample
    if lead <= TOO_CLOSE:
        why = f"{best} and {second} drew within {TOO_CLOSE} of each other"
        return Route(kind, COMPETE, why, [best, second], drawn)
    return Route(kind, best, f"it drew {lead:.2f} above {second}", [best, second], drawn)


def _draw(record: Tally, random: Random) -> Tally:
    sample = random.betavariate(record.wins + 1, record.losses + 1)
    return Tally(record.wins, record.losses, sample)
