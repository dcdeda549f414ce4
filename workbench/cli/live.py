"""A step's progress, on stderr."""

import shutil
import sys
import threading

import click

from workbench import progress
from workbench.cli.output import say
from workbench.marks import MARKS
from workbench.text import printable, shorten, squeeze


class LiveProgress:
    """On a terminal, one line that is drawn over; elsewhere, only what is worth keeping."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._lock = threading.Lock()
        self._reviewers: dict[str, progress.ReviewerProgress] = {}

    def __enter__(self) -> "LiveProgress":
        return self

    def __exit__(self, *_: object) -> None:
        self._draw("")

    def __call__(self, event: progress.Progress) -> None:
        with self._lock:
            match event:
                case progress.Notice():
                    self._draw("")
                    say((event.text, "quiet"), err=True)
                case progress.CheckStarted() if self._terminal:
                    self._draw(f"◐ {event.id}  {event.command}")
                case progress.ReviewerProgress():
                    self._follow(event)

    def _follow(self, event: progress.ReviewerProgress) -> None:
        self._reviewers[event.reviewer] = event
        if event.state in ("done", "failed"):
            self._draw("")
            symbol, tone = MARKS[event.state]
            figures = (f"  {event.figures}  ", "quiet")
            say((symbol, tone), f" {event.reviewer}", figures, event.activity, err=True)
        elif event.state == "working":
            tokens = sum(reviewer.tokens for reviewer in self._reviewers.values())
            dollars = sum(reviewer.dollars for reviewer in self._reviewers.values())
            self._draw(f"◐ {tokens:,} tokens  ${dollars:.2f}  {event.reviewer}: {event.activity}")

    def _draw(self, line: str) -> None:
        if self._terminal:
            width = shutil.get_terminal_size().columns - 2
            click.echo("\r\x1b[K" + shorten(printable(squeeze(line)), width), nl=False, err=True)
