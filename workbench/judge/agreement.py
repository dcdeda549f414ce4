"""How well each judge agrees with the people who labelled its pairs."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Literal

from msgspec import Struct

from workbench.judge.records import SIDES, Choice, Decision, Label
from workbench.judge.store import JudgeStore
from workbench.judge.trust import weigh

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations.
_BAND_FLOORS = {"90% and up": 0.9, "70 to 89%": 0.7, "under 70%": 0.0}
Interval = tuple[float, float]
Position = Literal["first", "second"]


class Agreement(Struct):
    """`a` is the positive class. A missing answer counts as wrong, and as its own category."""

    correct: int
    kappa: float | None
    precision: float | None
    recall: float | None
    interval: Interval | None
    confusion: dict[str, dict[str, int]]
    """By the person's label, then by the judge's answer."""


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
    position_bias: Position | None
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


class _Trial(Struct, gc=False):
    """A pair that the judge decided and a person labelled."""

    batch: str
    """Shared by labels that were given together."""
    confidence: float | None
    right: bool


def wilson(hits: int, total: int) -> Interval | None:
    """The 95% Wilson interval of a share."""
    if not total:
        return None
    centre = hits + _Z**2 / 2
    spread = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4)
    scale = total + _Z**2
    return max((centre - spread) / scale, 0), min((centre + spread) / scale, 1)


def all_figures(store: JudgeStore) -> dict[str, Figures]:
    return {name: figures(decisions, store.labels) for name, decisions in store.decisions.items()}


def figures(decisions: Mapping[str, Decision], labels: Mapping[str, Label]) -> Figures:
    """One judge's figures. Both mappings are by pair."""
    # The number of pairs for each (answer with a first, answer with b first).
    answers = Counter((decision.a_first, decision.b_first) for decision in decisions.values())
    decided = answers["a", "a"] + answers["b", "b"]
    always_first = answers["a", "b"]
    always_second = answers["b", "a"]

    on_its_pairs = [label for key, label in labels.items() if key in decisions]
    labelled = [label for label in on_its_pairs if label.choice in ("a", "b")]
    judged = [decisions[label.pair] for label in labelled]
    choices = [label.choice for label in labelled]
    trials = _trials(judged, labelled)
    trust = weigh(_steps(trials), decided / max(len(decisions), 1))
    return Figures(
        pairs=len(decisions),
        labelled=len(labelled),
        ties=sum(label.choice == "tie" for label in on_its_pairs),
        informed=sum(label.informed for label in labelled),
        consistent=sum(count for (one, other), count in answers.items() if one == other),
        always_first=always_first,
        always_second=always_second,
        position_bias=_position_bias(always_first, always_second, len(decisions)),
        missing=sum(count for both, count in answers.items() if None in both),
        decided=decided,
        decided_labelled=len(trials),
        decided_correct=sum(trial.right for trial in trials),
        trusted=trust.trusted,
        likelihood_ratio=trust.ratio,
        labels_needed=trust.labels_needed,
        why=trust.why,
        a_first=_agreement(choices, [decision.a_first for decision in judged]),
        b_first=_agreement(choices, [decision.b_first for decision in judged]),
        by_confidence=_bands(trials),
    )


def _trials(decisions: list[Decision], labels: list[Label]) -> list[_Trial]:
    trials = []
    for decision, label in zip(decisions, labels, strict=True):
        winner = decision.winner
        if winner:
            batch = label.batch or label.pair
            trials.append(_Trial(batch, decision.confidence, winner == label.choice))
    return trials


def _steps(trials: list[_Trial]) -> Iterator[tuple[int, int]]:
    """How many were right and how many wrong, in each batch."""
    for _, batch in groupby(trials, lambda trial: trial.batch):
        results = [trial.right for trial in batch]
        right = sum(results)
        yield right, len(results) - right


def _position_bias(first: int, second: int, pairs: int) -> Position | None:
    """A lean that a sign test finds at 5%, or that settles most of the pairs."""
    if abs(first - second) > min(_Z * math.sqrt(first + second), pairs / 2):
        return "first" if first > second else "second"
    return None


def _agreement(labels: list[Choice | None], answers: list[Choice | None]) -> Agreement:
    cells = Counter(zip(labels, answers, strict=True))
    confusion: dict[str, dict[str, int]] = {}
    for label in SIDES:
        missing = cells[label, None] + cells[label, "tie"]
        confusion[label] = {"a": cells[label, "a"], "b": cells[label, "b"], "missing": missing}
    labelled_as = {side: sum(confusion[side].values()) for side in SIDES}
    answered_as = {side: cells["a", side] + cells["b", side] for side in SIDES}
    total = len(labels)
    correct = cells["a", "a"] + cells["b", "b"]
    chance = sum(labelled_as[side] * answered_as[side] for side in SIDES)
    return Agreement(
        correct=correct,
        kappa=share(correct * total - chance, total**2 - chance),
        precision=share(cells["a", "a"], answered_as["a"]),
        recall=share(cells["a", "a"], labelled_as["a"]),
        interval=wilson(correct, total),
        confusion=confusion,
    )


def share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _bands(trials: list[_Trial]) -> list[Band]:
    bands = {name: Band(name, 0, 0) for name in _BAND_FLOORS}
    counts = Counter((trial.confidence, trial.right) for trial in trials)
    for (confidence, right), count in counts.items():
        if confidence is None:
            continue
        name = next(name for name, floor in _BAND_FLOORS.items() if confidence >= floor)
        bands[name].labelled += count
        if right:
            bands[name].correct += count
    return [band for band in bands.values() if band.labelled]
