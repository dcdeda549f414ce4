import json
import random

import pytest

from tests.support.server import submit
from workbench.judge.agreement import figures
from workbench.judge.records import Decision, Label
from workbench.judge.routing import Tally, route
from workbench.judge.trust import weigh


def matches(found, expected):
    if isinstance(expected, dict):
        return all(matches(found[key], value) for key, value in expected.items())
    return found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", ["llmbar-natural.jsonl", "llmbar-gptinst.jsonl"])
def test_stats_equal_the_published_figures(project, shared, name):
    project.run("judge", "import", shared / "judge" / name)
    judges = project.run("judge", "stats", "--json").json["judges"]
    assert matches(judges, json.loads((shared / "judge/expected.json").read_text())[name])
    if "natural" in name:
        trusted = {judge: found["trusted"] for judge, found in judges.items()}
        assert trusted == {"GPT-4": True, "PaLM2": False, "Falcon": False}


def trusted_after(results):
    return weigh([(right, not right) for right in results], 1).trusted


@pytest.mark.parametrize(
    ("right", "wrong", "trusted"), [(17, 0, False), (18, 0, True), (25, 1, False), (26, 1, True)]
)
def test_the_pass_mark(right, wrong, trusted):
    assert trusted_after([False] * wrong + [True] * right) is trusted


def ever_trusted(accuracy, labels, rng):
    results = [rng.random() < accuracy for _ in range(labels)]
    return any(trusted_after(results[:seen]) for seen in range(18, labels + 1))


def test_peeking_after_every_label_rarely_passes_a_poor_judge():
    rng = random.Random(1)
    assert sum(ever_trusted(0.80, 200, rng) for _ in range(600)) <= 0.05 * 600


def test_a_good_judge_is_trusted_by_sixty_labels():
    rng = random.Random(2)
    runs = ([rng.random() < 0.97 for _ in range(60)] for _ in range(1000))
    assert sum(map(trusted_after, runs)) >= 900


def test_spot_checks_withdraw_trust_however_long_the_record():
    assert trusted_after([True] * 5000 + [False] * 5)
    assert not trusted_after([True] * 5000 + [False] * 6)
    assert "withdrew" in weigh([(5000, 0), (0, 6)], 1).why


def test_the_order_of_an_imported_file_does_not_matter():
    decisions = {str(n): Decision(str(n), "j", "a", "a") for n in range(1000)}
    labels = {str(n): Label(str(n), "a" if n < 970 else "b", "x", batch="one") for n in range(1000)}
    assert figures(decisions, labels).trusted


def test_a_judge_must_decide_most_pairs_and_ties_count_for_nothing():
    decisions = {str(n): Decision(str(n), "j", "a", "a" if n < 79 else "b") for n in range(100)}
    labels = {key: Label(key, "a", "x") for key in decisions}
    assert not figures(decisions, labels).trusted
    decisions["99"].b_first = "a"
    assert figures(decisions, labels).trusted
    ties = figures(decisions, {key: Label(key, "tie", "x") for key in decisions})
    assert (ties.labelled, ties.ties, ties.trusted) == (0, 100, False)
    assert ties.labels_needed > 18


def test_routing_settles_on_a_seventy_thirty_winner():
    late = []
    for seed in range(40):
        rng = random.Random(seed)
        tallies = {"good": Tally(), "poor": Tally()}
        for task in range(200):
            chosen = route("integration", tallies, [], rng).route
            assert task >= 5 or chosen == "compete"
            if chosen == "compete":
                won, lost = ("good", "poor") if rng.random() < 0.7 else ("poor", "good")
                tallies[won].wins += 1
                tallies[lost].losses += 1
            if task >= 150:
                late.append(chosen)
    assert late.count("good") >= 0.9 * len(late)


def test_reviewers_are_scored_by_what_people_confirmed(built, server):
    real = {"claim": "A missing name crashes it", "quote": 'return "hello " + name'}
    server.script = lambda seen: submit(seen, real, {"claim": "No docstring", "quote": "def greet"})
    one, other = built.run("review", "--json").json["findings"]
    built.run("confirm", one["id"])
    built.run("dismiss", other["id"], "--reason", "Taste")
    reviewers = built.run("judge", "stats", "--json").json["reviewers"]
    assert list(reviewers) == ["models", "lenses"]
    for scores in reviewers.values():
        assert [score["share"] for score in scores.values()] == [0.5]
    assert "1/2 of 2 found" in built.run("judge", "stats").out
