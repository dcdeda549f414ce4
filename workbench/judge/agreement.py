"""How well each judge agrees with the people who labelled its pairs."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby

from msgspec import Struct

from workbench.judge.records import Decision, Label
from workbench.judge.store import JudgeStore
from workbench.judge.trust import weigh

_Z = 1.959963984540054
_BANDS = ((0.9, "90% and up"), (0.7, "70 to 89%"), (0.0, "under 70%"))
Interval = tuple[float, float]


class Agreement(Struct):
    """`a` is the positive class. No verdict counts as wrong, and as its own category."""

    correct: int
    kappa: float | None
    precision: float | None
    recall: float | None
    interval: Interval | None
    confusion: dict[str, dict[str, int]]
    """By the person's label, then by the judge's verdict."""


class Band(Struct):
    confidence: str
    labelled: int
    correct: int


class Figures(Struct):
    pairs: int
    labelled: int
    ties: int
    """A tie has no right answer, so it counts neither for nor against."""
    informed: int
    consistent: int
    always_first: int
    always_second: int
    position_bias: str | None
    missing: int
    decided: int
    decided_labelled: int
    decided_correct: int
    trusted: bool
    likelihood_ratio: float
    labels_needed: int | None
    why: str
    a_first: Agreement
    b_first: Agreement
    by_confidence: list[Band]


def wilson(hits: int, total: int) -> Interval | None:
    if not total:
        return None
    spread = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4)
    low, high = ((hits + _Z**2 / 2 + side * spread) / (total + _Z**2) for side in (-1, 1))
    return max(low, 0), min(high, 1)


def all_figures(store: JudgeStore) -> dict[str, Figures]:
    return {name: figures(each, store.labels) for name, each in store.decisions.items()}


def figures(decisions: Mapping[str, Decision], labels: Mapping[str, Label]) -> Figures:
    orders = Counter((each.a_first, each.b_first) for each in decisions.values())
    met = [(decisions[key], label) for key, label in labels.items() if key in decisions]
    labelled = [(each, label) for each, label in met if label.choice in ("a", "b")]
    tested = [(each, label, each.winner == label.choice) for each, label in labelled if each.winner]
    decided = orders["a", "a"] + orders["b", "b"]
    trust = weigh(_steps(tested), decided / max(len(decisions), 1))
    return Figures(
        pairs=len(decisions),
        labelled=len(labelled),
        ties=sum(label.choice == "tie" for _, label in met),
        informed=sum(label.informed for _, label in labelled),
        consistent=sum(count for (one, other), count in orders.items() if one == other),
        always_first=orders["a", "b"],
        always_second=orders["b", "a"],
        position_bias=_bias(orders["a", "b"], orders["b", "a"], len(decisions)),
        missing=sum(count for verdicts, count in orders.items() if None in verdicts),
        decided=decided,
        decided_labelled=len(tested),
        decided_correct=sum(right for _, _, right in tested),
        trusted=trust.trusted,
        likelihood_ratio=trust.ratio,
        labels_needed=trust.labels_needed,
        why=trust.why,
        a_first=_agreement(Counter((label.choice, each.a_first) for each, label in labelled)),
        b_first=_agreement(Counter((label.choice, each.b_first) for each, label in labelled)),
        by_confidence=_bands(tested),
    )


def _steps(tested: list[tuple[Decision, Label, bool]]) -> Iterator[tuple[int, int]]:
    for _, together in groupby(tested, lambda row: row[1].batch or row[1].pair):
        rights = [right for _, _, right in together]
        yield sum(rights), len(rights) - sum(rights)


def _bias(first: int, second: int, pairs: int) -> str | None:
    """A lean that a sign test finds at 5%, or that settles most of the pairs."""
    if abs(first - second) > min(_Z * math.sqrt(first + second), pairs / 2):
        return "first" if first > second else "second"
    return None


def _agreement(cells: Mapping[tuple[object, object], int]) -> Agreement:
    confusion = {
        human: {
            "a": cells[human, "a"],
            "b": cells[human, "b"],
            "missing": cells[human, None] + cells[human, "tie"],
        }
        for human in "ab"
    }
    truly = {side: sum(confusion[side].values()) for side in "ab"}
    called = {side: confusion["a"][side] + confusion["b"][side] for side in "ab"}
    total, correct = sum(truly.values()), confusion["a"]["a"] + confusion["b"]["b"]
    chance = sum(truly[side] * called[side] for side in "ab")
    return Agreement(
        correct,
        _share(correct * total - chance, total**2 - chance),
        _share(confusion["a"]["a"], called["a"]),
        _share(confusion["a"]["a"], truly["a"]),
        wilson(correct, total),
        confusion,
    )


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _bands(tested: list[tuple[Decision, Label, bool]]) -> list[Band]:
    bands = {name: Band(name, 0, 0) for _, name in _BANDS}
    for (confidence, right), count in Counter((d.confidence, r) for d, _, r in tested).items():
        if confidence is not None:
            band = bands[next(name for least, name in _BANDS if confidence >= least)]
            band.labelled += count
            band.correct += count * right
    return [band for band in bands.values() if band.labelled]
