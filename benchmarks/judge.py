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


def measure(folder):
    project, rng = Project.create(folder / "judge"), random.Random(0)
    text = {"task": "Which is better? " * 5, "a": "One way. " * 30, "b": "Another. " * 30}
    with (folder / "pairs.jsonl").open("w") as file:
        for number in range(100_000):
            sides = {key: rng.choice("ab") for key in ("a_first", "b_first", "human")}
            sides["human"] *= number >= 100
            print(json.dumps({"id": number, "judge": "j"} | text | sides), file=file)
    seconds, memory = run_once([*WORKBENCH, "judge", "import", "../pairs.jsonl"], project.root)
    yield Figure("`judge import`, 100,000 decisions", seconds, aside=f", {memory:.0f} MB")
    [seconds] = medians(timer([*WORKBENCH, "judge", "stats"], project.root), runs=5)
    yield Figure("`judge stats`, 100,000 decisions", seconds, most=2)
    session, saves = LabelSession(JudgeStore(Repository(project.root))), []
    while session.current:
        started = time.perf_counter()
        session.choose("a")
        saves.append(time.perf_counter() - started)
    yield Figure("Saving one label beside them", statistics.median(saves), most=1 / 60)
    poor = [_trusted(0.80, 200, rng) for _ in range(4000)]
    yield Figure(
        "An 80% judge is ever trusted in 200 labels", _share(map(any, poor)), most=5, unit="%"
    )
    good = (not _trusted(0.97, 60, rng)[-1] for _ in range(4000))
    yield Figure("A 97% judge is not trusted at 60 labels", _share(good), most=10, unit="%")


def _trusted(accuracy, labels, rng):
    steps = [(right, not right) for right in (rng.random() < accuracy for _ in range(labels))]
    return [weigh(steps[:seen], 1).trusted for seen in range(1, labels + 1)]


def _share(flags):
    return 100 * statistics.mean(flags)
