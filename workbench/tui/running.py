"""A step in progress, as the screen knows it from the step's events."""

import time
from collections.abc import Callable

from workbench import progress
from workbench.domain.criteria import CheckResult
from workbench.failures import Failure
from workbench.text import without_colour
from workbench.tui.names import ViewName
from workbench.tui.worker import Ended, Event, Worker

KEPT_CHARACTERS = 200_000
_KEPT_OF_EARLIER_CHECKS = 4000


class RunningStep:
    def __init__(self, view: ViewName, worker: Worker, then: Callable[[], object] | None) -> None:
        self.view = view
        self.worker = worker
        self.then = then
        self.check = ""
        """The criterion whose check started last."""
        self.crossed_run = ""
        """Which one that check is on, once it has passed."""
        self.outputs: dict[str, str] = {}
        self.results: dict[str, CheckResult] = {}
        self.reviewers: dict[str, progress.ReviewerProgress] = {}
        self.notices: list[str] = []
        self.has_ended = False
        self.failure: Failure | None = None
        self._started = time.monotonic()

    def advance(self) -> bool:
        """Take in what has happened, and say whether anything has."""
        events = self.worker.take()
        for event in events:
            self._apply(event)
        return bool(events)

    def _apply(self, event: Event) -> None:
        match event:
            case progress.CheckStarted():
                # Only the running check's output is kept live; the rest is on disk at the end.
                for name, output in self.outputs.items():
                    self.outputs[name] = output[-_KEPT_OF_EARLIER_CHECKS:]
                self.check = event.id
                if event.id in self.outputs:
                    # It starts again for a crossed run, so its pass is not the last word.
                    self.crossed_run = event.command
                    self.results.pop(event.id, None)
                self.outputs[event.id] = ""
            case progress.CheckOutput():
                output = self.outputs[event.id] + event.text
                self.outputs[event.id] = output[-KEPT_CHARACTERS:]
            case progress.CheckFinished():
                self.results[event.result.id] = event.result
            case progress.ReviewerProgress():
                self.reviewers[event.reviewer] = event
            case progress.Notice():
                self.notices.append(event.text)
            case Ended():
                self.has_ended = True
                self.failure = event.failure

    def output_of(self, name: str) -> str:
        return without_colour(self.outputs[name]).replace("\r\n", "\n").replace("\r", "\n")

    @property
    def summary(self) -> str:
        seconds = f"{time.monotonic() - self._started:.0f} s"
        if self.crossed_run:
            return f"{self.check} · {self.crossed_run} · {seconds}"
        if not self.reviewers:
            return f"{self.check or 'starting'} · {seconds}"
        reviewers = self.reviewers.values()
        finished = sum(reviewer.state in ("done", "failed") for reviewer in reviewers)
        tokens = sum(reviewer.tokens for reviewer in reviewers)
        dollars = sum(reviewer.dollars for reviewer in reviewers)
        cost = f"{tokens:,} tokens · ${dollars:.2f}"
        return f"{finished} of {len(reviewers)} finished · {seconds} · {cost}"
