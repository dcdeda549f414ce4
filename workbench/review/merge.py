"""Group the findings that say the same thing. Nothing is dropped: a group keeps every source."""

import heapq
from collections import defaultdict
from itertools import combinations

from msgspec.structs import replace

from workbench.domain.findings import SEVERITIES, Finding
from workbench.errors import BadInput
from workbench.review.similarity import Pair, similarities

MOST_MERGED = 2_000
_SAME_GROUP = 0.22
_SAME_QUOTE_BONUS = 0.25
_OTHER_PLACE_FACTOR = 0.5
_REPEATS_ITSELF = 0.4
# Across rounds a match can carry a dismissal, so it takes more than it does within one.
_RECURS_IN_PLACE, _RECURS_NEARBY = 0.1, 0.5


def merge_findings(findings: list[Finding]) -> list[Finding]:
    # A quote that was not found must neither borrow a real one's evidence nor add to its votes.
    doubtful = [each for each in findings if each.status == "unsubstantiated"]
    others = [each for each in findings if each.status != "unsubstantiated"]
    merged = [
        _combined([some[index] for index in sorted(group)])
        for some in (others, doubtful)
        for group in _average_linkage(len(some), _affinities(some))
    ]
    return sorted(merged, key=lambda finding: finding.rank)


def match_earlier(found: list[Finding], earlier: list[Finding]) -> dict[int, int]:
    """For each finding that an earlier round also had, its index among `earlier`."""
    cosines = similarities([" ".join(each.wordings) for each in (*found, *earlier)])
    candidates = []
    for (index, other), cosine in cosines.items():
        if index < len(found) <= other:
            new, old = found[index], earlier[other - len(found)]
            in_place = _quotes_overlap(new, old)
            nearby = new.path == old.path and new.claim != old.claim and cosine >= _RECURS_NEARBY
            unplaced = not (new.quote or old.quote) and cosine >= _RECURS_NEARBY
            if (in_place and cosine >= _RECURS_IN_PLACE) or nearby or unplaced:
                closeness = (new.anchor != old.anchor, not in_place, -round(cosine, 2))
                candidates.append((closeness, abs(new.line - old.line), index, other - len(found)))
    matches: dict[int, int] = {}
    taken = set()
    for *_, index, other in sorted(candidates):
        if index not in matches and other not in taken:
            matches[index] = other
            taken.add(other)
    return matches


def _quotes_overlap(one: Finding, other: Finding) -> bool:
    short, long = sorted(("".join(each.quote.split()) for each in (one, other)), key=len)
    return one.path == other.path and bool(short) and short in long


def _same_place(one: Finding, other: Finding) -> bool:
    if not (one.line and other.line and one.anchor and other.anchor):
        return _quotes_overlap(one, other)
    first, second = sorted((one, other), key=lambda each: each.line)
    return one.path == other.path and second.line <= first.line + first.quote.strip().count("\n")


def _affinities(findings: list[Finding]) -> dict[Pair, float]:
    if len(findings) > MOST_MERGED:
        raise BadInput(f"More than {MOST_MERGED:,} findings. Merge fewer reports at a time.")
    authors = [each.sources[0].reviewer for each in findings]
    scores = defaultdict(float, similarities([each.claim for each in findings]))
    by_path = defaultdict(list)
    for index, finding in enumerate(findings):
        if finding.quote and finding.path:
            by_path[finding.path].append(index)
    together = {
        (i, j)
        for indexes in by_path.values()
        for i, j in combinations(indexes, 2)
        if _same_place(findings[i], findings[j])
    }
    repeats = {}
    for i, j in {*scores, *together}:
        if authors[i] == authors[j]:
            if scores.pop((i, j), 0) >= _REPEATS_ITSELF and (i, j) in together:
                repeats[i, j] = 1.0
        elif (i, j) in together:
            scores[i, j] += _SAME_QUOTE_BONUS
        elif findings[i].quote and findings[j].quote:
            scores[i, j] *= _OTHER_PLACE_FACTOR
    return _favour_mutual_best(scores, authors) | repeats


def _favour_mutual_best(scores: dict[Pair, float], authors: list[str]) -> dict[Pair, float]:
    """A reviewer seldom says one thing twice, so a finding's second-best match there is suspect."""
    best: dict[tuple[int, str], float] = defaultdict(float)
    for (i, j), score in scores.items():
        for key in ((i, authors[j]), (j, authors[i])):
            best[key] = max(best[key], score)
    return {
        (i, j): score**3 / (best[i, authors[j]] * best[j, authors[i]])
        for (i, j), score in scores.items()
    }


def _average_linkage(count: int, affinities: dict[Pair, float]) -> list[list[int]]:
    groups = {index: [index] for index in range(count)}
    totals: dict[int, dict[int, float]] = {index: {} for index in groups}
    for (i, j), score in affinities.items():
        totals[i][j] = totals[j][i] = score
    queue = [(-score, i, j) for (i, j), score in affinities.items() if score >= _SAME_GROUP]
    heapq.heapify(queue)
    while queue:
        _, i, j = heapq.heappop(queue)
        if i not in groups or j not in groups:
            continue
        joined, count = count, count + 1
        groups[joined] = groups.pop(i) + groups.pop(j)
        first, second = totals.pop(i), totals.pop(j)
        totals[joined] = {}
        for other in (first.keys() | second.keys()) & groups.keys():
            total = first.get(other, 0) + second.get(other, 0)
            totals[joined][other] = totals[other][joined] = total
            average = total / (len(groups[joined]) * len(groups[other]))
            if average >= _SAME_GROUP:
                heapq.heappush(queue, (-average, other, joined))
    return sorted(groups.values(), key=min)


def _combined(group: list[Finding]) -> Finding:
    lead = min(group, key=lambda each: (SEVERITIES.index(each.severity), not each.quote))
    # A gate may be lenient about standards, and a merge must not move a finding under that.
    axis = "spec" if any(each.axis == "spec" for each in group) else lead.axis
    return replace(
        lead,
        axis=axis,
        sources=[source for each in group for source in each.sources],
        rule=next((each.rule for each in (lead, *group) if each.rule), ""),
        advisory=all(each.advisory for each in group),
    )
