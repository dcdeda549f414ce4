"""The judge's figures at scale, and the trust test in seeded simulation."""

import json
import random
import statistics
import time

from benchmarks.figures import WORKBENCH, Figure, medians, run_once, timer
from tests.support.project import Project
from workbench.git.repository import Repository
from workbench.judge.labelling import LabelSession
from workbench.judge.store import JudgeStore
from workbench.judge.trust import weigh

DECISIONS = 100_000
UNLABELLED = 100
SIMULATED_JUDGES = 4000


def measure(folder):
    project = Project.create(folder / "judge")
    rng = random.Random(0)
    _write_pairs(folder / "pairs.jsonl", rng)
    seconds, memory = run_once([*WORKBENCH, "judge", "import", "../pairs.jsonl"], project.root)
    yield Figure("`judge import`, 100,000 decisions", seconds, aside=f", {memory:.0f} MB")
    [seconds] = medians(timer([*WORKBENCH, "judge", "stats"], project.root), runs=5)
    yield Figure("`judge stats`, 100,000 decisions", seconds, most=2)
    yield Figure("Saving one label beside them", _seconds_to_save_a_label(project), most=1 / 60)
    passed = [any(_trust_after_each_label(0.80, 200, rng)) for _ in range(SIMULATED_JUDGES)]
    yield Figure("An 80% judge is ever trusted in 200 labels", _percent(passed), most=5, unit="%")
    failed = [not _trust_after_each_label(0.97, 60, rng)[-1] for _ in range(SIMULATED_JUDGES)]
    yield Figure("A 97% judge is not trusted at 60 labels", _percent(failed), most=10, unit="%")


def _write_pairs(path, rng):
    texts = {"task": "Which is better? " * 5, "a": "One way. " * 30, "b": "Another. " * 30}
    with path.open("w") as file:
        for number in range(DECISIONS):
            choices = {column: rng.choice("ab") for column in ("a_first", "b_first", "human")}
            if number < UNLABELLED:
                choices["human"] = ""
            print(json.dumps({"id": number, "judge": "j"} | texts | choices), file=file)


def _seconds_to_save_a_label(project):
    session = LabelSession(JudgeStore(Repository(project.root)))
    times = []
    while session.current:
        started = time.perf_counter()
        session.choose("a")
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def _trust_after_each_label(accuracy, labels, rng):
    results = [rng.random() < accuracy for _ in range(labels)]
    steps = [(right, not right) for right in results]
    return [weigh(steps[:seen], 1).trusted for seen in range(1, labels + 1)]


def _percent(flags):
    return 100 * statistics.mean(flags)
