import json
import random

from benchmarks.merging import score
from workbench.domain.findings import SEVERITIES, Finding, Source
from workbench.review.merge import merge_findings


def test_real_reviews_are_merged_well(shared):
    strict_f1, matched_precision = score(shared / "findings/duplicates.jsonl")
    assert strict_f1 >= 0.80
    assert matched_precision >= 0.97


def test_no_source_is_dropped_and_no_severity_lowered():
    chance = random.Random(7)
    words = "cache token race lock retry null index leak close query".split()
    for _ in range(30):
        found = [
            Finding(
                str(number),
                " ".join(chance.sample(words, 3)),
                chance.choice(SEVERITIES),
                sources=[Source(chance.choice("abc"), str(number))],
            )
            for number in range(15)
        ]
        merged = merge_findings(found)
        assert sorted(int(s.id) for each in merged for s in each.sources) == list(range(15))
        for each in merged:
            worst = min(SEVERITIES.index(found[int(s.id)].severity) for s in each.sources)
            assert each.severity == SEVERITIES[worst]


def test_saved_reports_are_merged_and_ranked_by_votes(project):
    claims = {
        "a": ["README has a typo", "parseConfig ignores the timeout option"],
        "b": ["The timeout is ignored by parse_config"],
    }
    for name, texts in claims.items():
        findings = [{"id": number, "claim": text} for number, text in enumerate(texts)]
        project.write(f"{name}.json", json.dumps({"reviewer": name, "findings": findings}))
    merged = project.run("merge", "a.json", "b.json", "--json").json["findings"]
    assert [[s["reviewer"] + s["id"] for s in each["sources"]] for each in merged] == [
        ["a1", "b0"],
        ["a0"],
    ]
    project.write("b.json", "[]")
    assert "b.json: Expected `object`" in project.run("merge", "b.json", code=2).err
