"""A panel's cost and time, against a server that models the documented cache and its latency."""

import os
from unittest import mock

from benchmarks.figures import WORKBENCH, Figure, medians, run_once
from tests.support.project import Project
from tests.support.server import Reply, Server, submit
from workbench.models.prices import price_of
from workbench.store.config import UserConfig


def reviewer(seen):
    """Reads one file, and then writes its review."""
    if seen.turn == 0:
        return Reply([("read_file", {"path": "app.py"})], seconds=2)
    reply = submit(seen)
    reply.seconds = 6
    return reply


def measure(folder):
    project = Project.create(folder)
    project.freeze()
    project.implement()
    functions = [f"def step_{n}(value):\n    return value + {n}\n" for n in range(1000)]
    project.write("big.py", "".join(functions))

    def review(tier, script=reviewer):
        server = Server()
        server.script = script
        server.first_token_seconds = lambda uncached: 0.5 + uncached / 50_000
        project.run("continue")
        with mock.patch.dict(os.environ, server.environment):
            seconds, _ = run_once([*WORKBENCH, "review", "--tier", tier], folder)
        server.close()
        return seconds

    panel, single = medians(lambda: review("panel"), lambda: review("skeptic"), runs=2)
    yield Figure("A panel on a 2,000-line diff", panel, "one reviewer", single, 1.25)
    price = price_of("claude-opus-5-6", UserConfig())
    for label, script in (("two turns", reviewer), ("one turn", submit)):
        review("panel", script)
        used = project.work().state.latest_round.usage
        billed = used.dollars - used.output * price.output / 1e6
        uncached = (used.tokens - used.output) * price.input / 1e6
        yield Figure(f"Its input cost, {label} each", billed, "uncached", uncached, 0.5, "$")
