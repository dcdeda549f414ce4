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


class Tally(Struct):
    wins: int = 0
    losses: int = 0
    sample: float = 0


class Route(Struct):
    kind: TaskKind
    route: str
    """A strategy's name, or `compete`."""
    why: str
    rivals: list[str]
    """The two that have most to gain from competing."""
    strategies: dict[str, Tally]


def trusted_judges(store: JudgeStore) -> list[str]:
    return [name for name, found in all_figures(store).items() if found.trusted]


def believed_winner(store: JudgeStore, contest: Contest, trusted: list[str]) -> Choice | None:
    """The contract's word, else a person's, else that of the trusted judges if they agree."""
    if any(side.error and side.failures for side in (contest.a, contest.b)):
        return None  # A command that crashed says nothing about how good its strategy is.
    if (label := store.labels.get(contest.pair)) and label.choice:
        return contest.winner(label.choice)
    said = {each.winner for each in store.decisions_on(contest.pair) if each.judge in trusted}
    return contest.winner(said.pop() if len(said) == 1 else None)


def tally(store: JudgeStore, kind: TaskKind) -> dict[str, Tally]:
    tallies: dict[str, Tally] = {}
    trusted = trusted_judges(store)
    for contest in store.contests.values():
        if contest.a.strategy and contest.b.strategy:
            a, b = (tallies.setdefault(side.strategy, Tally()) for side in (contest.a, contest.b))
            winner = believed_winner(store, contest, trusted) if contest.kind == kind else None
            if winner in ("a", "b"):
                (a if winner == "a" else b).wins += 1
                (b if winner == "a" else a).losses += 1
    return tallies


def route(kind: TaskKind, tallies: dict[str, Tally], names: Iterable[str], random: Random) -> Route:
    """Among `names`, or among all that have competed if there are none."""
    known = {name: tallies.get(name, Tally()) for name in list(names) or tallies}
    if len(known) < 2:
        raise BadInput("Routing needs two strategies. Add `strategies` to your configuration.")
    drawn = {
        name: Tally(each.wins, each.losses, random.betavariate(each.wins + 1, each.losses + 1))
        for name, each in known.items()
    }
    ranked = sorted(drawn, key=lambda name: -drawn[name].sample)
    if new := [name for name in ranked if drawn[name].wins + drawn[name].losses < FEWEST_RESULTS]:
        why = f"{new[0]} has under {FEWEST_RESULTS} results that count"
        return Route(kind, "compete", why, list(dict.fromkeys([*new, *ranked]))[:2], drawn)
    lead = drawn[ranked[0]].sample - drawn[ranked[1]].sample
    if lead <= TOO_CLOSE:
        why = f"{ranked[0]} and {ranked[1]} drew within {TOO_CLOSE} of each other"
        return Route(kind, "compete", why, ranked[:2], drawn)
    return Route(kind, ranked[0], f"it drew {lead:.2f} above {ranked[1]}", ranked[:2], drawn)
