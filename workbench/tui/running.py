"""A step in progress, as the screen knows it from the step's events."""

import time
from collections.abc import Callable

from workbench import progress
from workbench.domain.criteria import CheckResult
from workbench.text import without_colour
from workbench.tui.worker import Ended, Worker

KEPT_CHARACTERS = 200_000


class Running:
    def __init__(self, stage: str, worker: Worker, then: Callable[[], object] | None) -> None:
        self.stage, self.worker, self.then = stage, worker, then
        self.started = time.monotonic()
        self.check = ""
        self.outputs: dict[str, str] = {}
        self.results: dict[str, CheckResult] = {}
        self.reviewers: dict[str, progress.ReviewerProgress] = {}
        self.notices: list[str] = []
        self.ended: Ended | None = None

    def advance(self) -> bool:
        """Take in what has happened, and say whether anything has."""
        events = self.worker.take()
        for event in events:
            match event:
                case progress.CheckStarted():
                    # Only the running check's output is kept live; the rest is on disk at the end.
                    self.outputs = {name: text[-4000:] for name, text in self.outputs.items()}
                    self.check, self.outputs[event.id] = event.id, ""
                case progress.CheckOutput():
                    self.outputs[event.id] = (self.outputs[event.id] + event.text)[
                        -KEPT_CHARACTERS:
                    ]
                case progress.CheckFinished():
                    self.results[event.result.id] = event.result
                case progress.ReviewerProgress():
                    self.reviewers[event.reviewer] = event
                case progress.Notice():
                    self.notices.append(event.text)
                case Ended():
                    self.ended = event
        return bool(events)

    def output_of(self, name: str) -> str:
        return without_colour(self.outputs[name]).replace("\r\n", "\n").replace("\r", "\n")

    @property
    def summary(self) -> str:
        seconds = f"{time.monotonic() - self.started:.0f} s"
        if not self.reviewers:
            return f"{self.check or 'starting'} · {seconds}"
        each = self.reviewers.values()
        done = sum(one.state in ("done", "failed") for one in each)
        cost = (
            f"{sum(one.tokens for one in each):,} tokens · ${sum(one.dollars for one in each):.2f}"
        )
        return f"{done} of {len(each)} finished · {seconds} · {cost}"
