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
    pairs = Counter()
    for line in path.read_text().splitlines():
        rows = json.loads(line)["findings"]
        found = [Finding(r["id"], r["text"], sources=[Source(r["tool"], r["id"])]) for r in rows]
        group = {s.id: each.id for each in merge_findings(found) for s in each.sources}
        for one, other in combinations(rows, 2):
            statuses = {one["status"], other["status"]}
            if one["tool"] != other["tool"] and statuses in ({"matched"}, {"matched", "unmatched"}):
                kind = "mixed" if len(statuses) == 2 else one["golden"] == other["golden"]
                pairs[kind, group[one["id"]] == group[other["id"]]] += 1
    right = pairs[True, True]
    wrong = pairs[True, False] + pairs[False, True] + pairs["mixed", True]
    return 2 * right / (2 * right + wrong), right / (right + pairs[False, True])


def measure(_):
    if (path := SHARED / "findings/duplicates.jsonl").exists():
        strict_f1, matched_precision = score(path)
        yield Figure("Merging, strict F1", strict_f1, "TF-IDF baseline: 0.75", unit="")
        yield Figure("Merged matched pairs that are duplicates", matched_precision, unit="")
