"""Whether a judge has earned trust: a test that stays valid however often one looks.

The evidence is the likelihood ratio of a judge that is right 95% of the time against one that
is right 80% of the time. For a judge of 80% or worse it reaches 20 in at most one run of 20.
"""

import math
from collections.abc import Iterable

from msgspec import Struct

from workbench.text import counted

GOOD = 0.95
POOR = 0.80
PASS_MARK = 20
LEAST_DECIDED = 0.80
# Evidence is the logarithm of the ratio, so that each decision adds to it or takes from it.
_RIGHT = math.log(GOOD / POOR)
_WRONG = math.log((1 - GOOD) / (1 - POOR))
_ENOUGH = math.log(PASS_MARK)
# Without a ceiling, a long good record would outweigh any number of bad spot checks. This one
# withdraws trust at the sixth in a row. Lowering the ratio can never add a false pass.
_CEILING = _ENOUGH - 5.5 * _WRONG
_PRIOR_LABELS = 10


class Trust(Struct):
    trusted: bool
    ratio: float
    labels_needed: int | None
    """About how many more; None if more labels are unlikely to help."""
    why: str


def weigh(steps: Iterable[tuple[int, int]], decided_share: float) -> Trust:
    """Each step counts the decisions that were right and wrong among labels given together."""
    evidence = 0.0
    agreed = 0
    total = 0
    passed_once = False
    for right, wrong in steps:
        evidence = min(evidence + right * _RIGHT + wrong * _WRONG, _CEILING)
        agreed += right
        total += right + wrong
        if evidence >= _ENOUGH:
            passed_once = True
    ratio = math.exp(evidence)
    if decided_share < LEAST_DECIDED:
        share = math.floor(decided_share * 100)
        why = f"it decides {share}% of pairs; {LEAST_DECIDED:.0%} are needed"
        return Trust(False, ratio, None, why)
    if evidence >= _ENOUGH:
        return Trust(True, ratio, 0, f"it agrees on {agreed:,} of {total:,} decided pairs")

    withdrawn = "later labels withdrew its pass; " if passed_once else ""
    shortfall = _ENOUGH - evidence
    gain = _expected_gain(agreed, total) * decided_share
    if gain <= 0:
        least = math.ceil(shortfall / _RIGHT)
        why = f"it agrees on {agreed:,} of {total:,}, and needs {least:,} more in a row"
        return Trust(False, ratio, None, withdrawn + why)
    needed = math.ceil(shortfall / gain)
    return Trust(False, ratio, needed, f"{withdrawn}about {counted(needed, 'more label')}")


def _expected_gain(agreed: int, total: int) -> float:
    """The evidence that the next label should add. With few labels, assume a good judge."""
    rate = (agreed + GOOD * _PRIOR_LABELS) / (total + _PRIOR_LABELS)
    return rate * _RIGHT + (1 - rate) * _WRONG
