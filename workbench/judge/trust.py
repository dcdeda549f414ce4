"""Whether a judge has earned trust: a test that stays valid however often one looks.

The evidence is the likelihood ratio of a judge that is right 95% of the time against one that
is right 80% of the time. For a judge of 80% or worse it reaches 20 in at most one run of 20.
"""

import math
from collections.abc import Iterable

from msgspec import Struct

GOOD, POOR = 0.95, 0.80
PASS_MARK = 20
LEAST_DECIDED = 0.80
_RIGHT, _WRONG = math.log(GOOD / POOR), math.log((1 - GOOD) / (1 - POOR))
_BAR = math.log(PASS_MARK)
# Without a ceiling, a long good record would outweigh any number of bad spot checks. This one
# withdraws trust at the sixth in a row. Lowering the ratio can never add a false pass.
_CEILING = _BAR - 5.5 * _WRONG
_PRIOR_LABELS = 10


class Trust(Struct):
    trusted: bool
    ratio: float
    labels_needed: int | None
    """About how many more; None if more labels are unlikely to help."""
    why: str


def weigh(steps: Iterable[tuple[int, int]], decided_share: float) -> Trust:
    """Each step counts the decisions that were right and wrong among labels given together."""
    evidence, rights, total, passed_once = 0.0, 0, 0, False
    for right, wrong in steps:
        evidence = min(evidence + right * _RIGHT + wrong * _WRONG, _CEILING)
        rights, total = rights + right, total + right + wrong
        passed_once |= evidence >= _BAR
    ratio = math.exp(evidence)
    if decided_share < LEAST_DECIDED:
        share = math.floor(decided_share * 100)
        why = f"it decides {share}% of pairs; {LEAST_DECIDED:.0%} are needed"
        return Trust(False, ratio, None, why)
    if evidence >= _BAR:
        return Trust(True, ratio, 0, f"it agrees on {rights:,} of {total:,} decided pairs")
    rate = (rights + GOOD * _PRIOR_LABELS) / (total + _PRIOR_LABELS)
    gain = (rate * _RIGHT + (1 - rate) * _WRONG) * decided_share
    lost = "later labels withdrew its pass; " * passed_once
    if gain <= 0:
        least = math.ceil((_BAR - evidence) / _RIGHT)
        why = f"{lost}it agrees on {rights:,} of {total:,}, and needs {least:,} more in a row"
        return Trust(False, ratio, None, why)
    needed = math.ceil((_BAR - evidence) / gain)
    return Trust(False, ratio, needed, f"{lost}about {needed:,} more label{'s' * (needed > 1)}")
