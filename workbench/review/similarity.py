"""How alike two claims are: the cosine of their TF-IDF vectors over split identifiers."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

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
    """The stem of each piece of each word; and a compound name whole, however it is cased."""
    for word in _WORD.findall(text):
        pieces = [piece.lower() for piece in _PIECE.findall(word)]
        if len(pieces) > 1:
            yield "#" + "".join(pieces)
        for piece in pieces:
            if len(piece) > 1 and piece not in _COMMON:
                yield _ENDING.sub("", piece)[:_STEM_LENGTH]


def similarities(texts: Sequence[str]) -> dict[Pair, float]:
    """By pair of indexes, the smaller first. Pairs that share no term are absent."""
    cosines: dict[Pair, float] = defaultdict(float)
    for weights in _weights_by_term(texts).values():
        for (one, one_weight), (other, other_weight) in combinations(weights.items(), 2):
            cosines[one, other] += one_weight * other_weight
    return dict(cosines)


def _weights_by_term(texts: Sequence[str]) -> dict[str, dict[int, float]]:
    """For each term, its weight in each text that has it. A text's vector has length 1."""
    counts = [Counter(_terms(f"{text[:_OPENING]} {text}")) for text in texts]
    texts_with = Counter(chain.from_iterable(counts))
    rarity = {
        term: 1 + math.log((len(texts) + 1) / (number + 1)) for term, number in texts_with.items()
    }
    by_term: dict[str, dict[int, float]] = defaultdict(dict)
    for index, count in enumerate(counts):
        weights = {term: (1 + math.log(times)) * rarity[term] for term, times in count.items()}
        length = math.hypot(*weights.values())
        for term, weight in weights.items():
            by_term[term][index] = weight / length
    return by_term
