"""How alike two claims are: the cosine of their TF-IDF vectors over split identifiers."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

Pair = tuple[int, int]

_WORD = re.compile(r"\w+")
_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_ENDING = re.compile(r"(?<=\w{3})(?:ation|ing|ion|ed|es|ly|s|e)$")
_STEM_LENGTH = 5
# A claim opens with the defect and goes on to advice, so its opening counts twice.
_OPENING = 100
_COMMON = frozenset(
    """
    a an and are as at be been being but by can could do does for from has have if in instead
    into is it its may might no not of on or should so than that the their them then there these
    they this to was were when where which while will with would
    """.split()
)


def _terms(text: str) -> Iterator[str]:
    for word in _WORD.findall(text):
        pieces = [piece.lower() for piece in _PIECE.findall(word)]
        if len(pieces) > 1:
            yield "#" + "".join(pieces)
        for piece in pieces:
            if len(piece) > 1 and piece not in _COMMON:
                yield _ENDING.sub("", piece)[:_STEM_LENGTH]


def similarities(texts: Sequence[str]) -> dict[Pair, float]:
    """By pair of indexes, the smaller first. Pairs that share no term are absent."""
    counts = [Counter(_terms(f"{text[:_OPENING]} {text}")) for text in texts]
    spread = Counter(term for count in counts for term in count)
    holders: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for index, count in enumerate(counts):
        weights = {
            term: (1 + math.log(times)) * (1 + math.log((len(texts) + 1) / (spread[term] + 1)))
            for term, times in count.items()
        }
        length = math.hypot(*weights.values())
        for term, weight in weights.items():
            holders[term].append((index, weight / length))
    cosines: dict[Pair, float] = defaultdict(float)
    for holding in holders.values():
        for (one, first), (other, second) in combinations(holding, 2):
            cosines[one, other] += first * second
    return dict(cosines)
