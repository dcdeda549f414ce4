"""How well findings are merged, on pull requests that several tools reviewed."""

import json
from collections import Counter
from itertools import combinations

from benchmarks.figures import Figure
from tests.support.project import SHARED
from workbench.domain.findings import Finding, Source
from workbench.review.merge import merge_findings


def score(path):
    """Strict F1, and the share of merged `matched` pairs that are true duplicates."""
    merged = Counter()
    apart = Counter()
    for line in path.read_text().splitlines():
        rows = json.loads(line)["findings"]
        group_of = groups_by_id(rows)
        for one, other in combinations(rows, 2):
            if group_of[one["id"]] == group_of[other["id"]]:
                merged[kind_of_pair(one, other)] += 1
            else:
                apart[kind_of_pair(one, other)] += 1
    right = merged["duplicates"]
    wrong = apart["duplicates"] + merged["distinct"] + merged["one unmatched"]
    strict_f1 = 2 * right / (2 * right + wrong)
    matched_precision = right / (right + merged["distinct"])
    return strict_f1, matched_precision


def groups_by_id(rows):
    found = [
        Finding(row["id"], row["text"], sources=[Source(row["tool"], row["id"])]) for row in rows
    ]
    group_of = {}
    for group in merge_findings(found):
        for source in group.sources:
            group_of[source.id] = group.id
    return group_of


def kind_of_pair(one, other):
    """A `matched` row is labelled with the known defect that it reports."""
    statuses = {one["status"], other["status"]}
    if one["tool"] == other["tool"]:
        return "not scored"
    if statuses == {"matched"}:
        return "duplicates" if one["golden"] == other["golden"] else "distinct"
    if statuses == {"matched", "unmatched"}:
        return "one unmatched"
    return "not scored"


def measure(_):
    path = SHARED / "findings/duplicates.jsonl"
    if path.exists():
        strict_f1, matched_precision = score(path)
        yield Figure("Merging, strict F1", strict_f1, "TF-IDF baseline: 0.75", unit="")
        yield Figure("Merged matched pairs that are duplicates", matched_precision, unit="")
