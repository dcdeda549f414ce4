"""Group the findings that say the same thing. Nothing is dropped: a group keeps every source."""

import heapq
from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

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
_RECURS_IN_PLACE = 0.1
_RECURS_NEARBY = 0.5


class _Match(NamedTuple):
    """A finding, and an earlier one that it may repeat. The likeliest sorts first."""

    anchors_differ: bool
    quotes_differ: bool
    unlikeness: float
    lines_apart: int
    new_index: int
    old_index: int


def merge_findings(findings: list[Finding]) -> list[Finding]:
    # A quote that was not found must neither borrow a real one's evidence nor add to its votes.
    doubtful = [finding for finding in findings if finding.status == "unsubstantiated"]
    others = [finding for finding in findings if finding.status != "unsubstantiated"]
    merged = _merge_alike(others) + _merge_alike(doubtful)
    return sorted(merged, key=lambda finding: finding.rank)


def match_earlier(found: list[Finding], earlier: list[Finding]) -> dict[int, int]:
    """For each finding that an earlier round also had, its index among `earlier`."""
    matches: dict[int, int] = {}
    taken = set()
    for match in sorted(_possible_matches(found, earlier)):
        if match.new_index not in matches and match.old_index not in taken:
            matches[match.new_index] = match.old_index
            taken.add(match.old_index)
    return matches


def _possible_matches(found: list[Finding], earlier: list[Finding]) -> list[_Match]:
    cosines = similarities([" ".join(finding.wordings) for finding in (*found, *earlier)])
    matches = []
    for (new_index, other_index), cosine in cosines.items():
        old_index = other_index - len(found)
        if new_index >= len(found) or old_index < 0:
            continue  # Both are new, or both are old.
        new = found[new_index]
        old = earlier[old_index]
        if _may_recur(new, old, cosine):
            match = _Match(
                anchors_differ=new.anchor != old.anchor,
                quotes_differ=not _quotes_overlap(new, old),
                unlikeness=-round(cosine, 2),
                lines_apart=abs(new.line - old.line),
                new_index=new_index,
                old_index=old_index,
            )
            matches.append(match)
    return matches


def _may_recur(new: Finding, old: Finding, cosine: float) -> bool:
    if cosine >= _RECURS_IN_PLACE and _quotes_overlap(new, old):
        return True
    if cosine < _RECURS_NEARBY:
        return False
    if not new.quote and not old.quote:
        return True
    # The very same words about other lines are another breach of one rule.
    return new.path == old.path and new.claim != old.claim


def _quotes_overlap(one: Finding, other: Finding) -> bool:
    if one.path != other.path:
        return False
    quotes = ["".join(one.quote.split()), "".join(other.quote.split())]
    short, long = sorted(quotes, key=len)
    return bool(short) and short in long


def _merge_alike(findings: list[Finding]) -> list[Finding]:
    if len(findings) > MOST_MERGED:
        raise BadInput(f"More than {MOST_MERGED:,} findings. Merge fewer reports at a time.")
    merged = []
    for group in _average_linkage(len(findings), _affinities(findings)):
        merged.append(_combine([findings[index] for index in sorted(group)]))
    return merged


def _affinities(findings: list[Finding]) -> dict[Pair, float]:
    """How strongly each pair belongs together, by its words and by its place."""
    authors = [finding.sources[0].reviewer for finding in findings]
    cosines = similarities([finding.claim for finding in findings])
    in_one_place = _pairs_in_one_place(findings)
    for pair in in_one_place:
        cosines.setdefault(pair, 0.0)
    scores = {}
    repeats = {}
    for pair, cosine in cosines.items():
        one, other = pair
        if authors[one] == authors[other]:
            if cosine >= _REPEATS_ITSELF and pair in in_one_place:
                repeats[pair] = 1.0
        elif pair in in_one_place:
            scores[pair] = cosine + _SAME_QUOTE_BONUS
        elif findings[one].quote and findings[other].quote:
            scores[pair] = cosine * _OTHER_PLACE_FACTOR
        else:
            scores[pair] = cosine
    return _favour_mutual_best(scores, authors) | repeats


def _pairs_in_one_place(findings: list[Finding]) -> set[Pair]:
    by_path = defaultdict(list)
    for index, finding in enumerate(findings):
        if finding.quote and finding.path:
            by_path[finding.path].append(index)
    pairs = set()
    for indexes in by_path.values():
        for one, other in combinations(indexes, 2):
            if _same_lines(findings[one], findings[other]):
                pairs.add((one, other))
    return pairs


def _same_lines(one: Finding, other: Finding) -> bool:
    """For two findings in one file. Line numbers are trusted only once they were looked up."""
    if not (one.line and other.line and one.anchor and other.anchor):
        return _quotes_overlap(one, other)
    first, second = sorted((one, other), key=lambda finding: finding.line)
    return second.line <= first.line + first.quote.strip().count("\n")


def _favour_mutual_best(scores: dict[Pair, float], authors: list[str]) -> dict[Pair, float]:
    """A reviewer seldom says one thing twice, so a finding's second-best match there is suspect."""
    best: dict[tuple[int, str], float] = defaultdict(float)
    for (one, other), score in scores.items():
        for key in ((one, authors[other]), (other, authors[one])):
            if score > best[key]:
                best[key] = score
    return {
        (one, other): score**3 / (best[one, authors[other]] * best[other, authors[one]])
        for (one, other), score in scores.items()
    }


def _average_linkage(count: int, affinities: dict[Pair, float]) -> list[list[int]]:
    """Join the two groups with the highest average affinity, until no two are alike enough."""
    groups = {index: [index] for index in range(count)}
    # For each two groups, the sum of the affinities between their members.
    totals: dict[int, dict[int, float]] = {index: {} for index in groups}
    queue = []
    for (one, other), score in affinities.items():
        totals[one][other] = totals[other][one] = score
        if score >= _SAME_GROUP:
            queue.append((-score, one, other))
    heapq.heapify(queue)
    joined = count - 1
    while queue:
        _, one, other = heapq.heappop(queue)
        if one not in groups or other not in groups:
            continue  # One of them has been joined to a third since.
        joined += 1
        groups[joined] = groups.pop(one) + groups.pop(other)
        totals_of_one = totals.pop(one)
        totals_of_other = totals.pop(other)
        totals[joined] = {}
        for neighbour in (totals_of_one.keys() | totals_of_other.keys()) & groups.keys():
            total = totals_of_one.get(neighbour, 0) + totals_of_other.get(neighbour, 0)
            totals[joined][neighbour] = totals[neighbour][joined] = total
            average = total / (len(groups[joined]) * len(groups[neighbour]))
            if average >= _SAME_GROUP:
                heapq.heappush(queue, (-average, neighbour, joined))
    return sorted(groups.values(), key=min)


def _combine(group: list[Finding]) -> Finding:
    """The gravest speaks for the group; of equals, one that has a quote."""
    lead = min(group, key=lambda finding: (SEVERITIES.index(finding.severity), not finding.quote))
    # A gate may be lenient about standards, and a merge must not move a finding under that.
    axis = "spec" if any(finding.axis == "spec" for finding in group) else lead.axis
    sources = []
    for finding in group:
        sources += finding.sources
    return replace(
        lead,
        axis=axis,
        sources=sources,
        rule=next((finding.rule for finding in (lead, *group) if finding.rule), ""),
        advisory=all(finding.advisory for finding in group),
    )
