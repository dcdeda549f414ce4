"""Reading a run after the fact. This needs none of the code that runs checks."""

import re

from workbench.git.repository import Repository
from workbench.plan.expect import line_holding
from workbench.runners.roll import Roll
from workbench.store import cache
from workbench.store.events import Ran
from workbench.text import listed

_DURATION = re.compile(
    r"\d[\d.,]* ?(?:[nµum]?s|secs?|seconds?|min|m\d[\d.]*s)\b(?: \(\d+:\d\d:\d\d\))?"
    r"|\(cached\)"
)


def outputs_of(repo: Repository, run: str) -> dict[str, str]:
    """By criterion. Empty if the run was made on another machine."""
    return cache.load(repo, "outputs", run, dict[str, str]) or {}


def rolls_of(repo: Repository, run: str) -> dict[str, Roll]:
    """Likewise, for the criteria whose runner reported."""
    return cache.load(repo, "rolls", run, dict[str, Roll]) or {}


def void_message(ran: Ran) -> str:
    return (
        f"The run is void: {listed(ran.rewrote)} changed while it ran. If a check writes that, "
        "stop it doing so or add the file to .gitignore; then run again."
    )


def holds_quote(output: str, quote: str) -> bool:
    return line_holding(_comparable(quote), _comparable(output)) is not None


def _comparable(text: str) -> str:
    """Output as it is compared with a quoted line: durations and spacing aside."""
    return re.sub(r"[^\S\n]+", " ", _DURATION.sub("~", text)).strip()
