"""The pre-tool hook: the guards, from a brief that is worked out again only when it may differ."""

import contextlib
import json
import os
import signal
from collections.abc import Callable, Iterator
from typing import NamedTuple

from workbench.guards.effects import LONGEST_PATH, effects_of
from workbench.guards.model import Action, Brief, Guard, SlowQuestions
from workbench.guards.refusals import why_refused
from workbench.guards.user_guards import blocks, holds_now
from workbench.hooks.checkout import Checkout, find_checkout

SECONDS_PER_GUARD = 0.25


class Refusal(NamedTuple):
    reason: str = ""
    """Why the action is refused, if it is."""
    trouble: str = ""
    """What kept a guard from working, if anything."""


def refusal(action: Action) -> Refusal:
    checkouts = _checkouts(action)
    if not checkouts:
        return Refusal()
    effects = effects_of(action)
    trouble = ""
    for checkout in checkouts:
        brief = _brief(checkout)
        reason = why_refused(brief, effects, _slow_questions(brief))
        if reason:
            return Refusal(reason)
        trouble = trouble or brief.trouble
        for guard in filter(holds_now, brief.guards):
            try:
                with time_limit(SECONDS_PER_GUARD):
                    if blocks(guard, brief.root, effects):
                        return Refusal(guard.reason)
            except TimeoutError:
                trouble = f"the guard '{guard.reason}' took too long, and was skipped. Simplify it."
    return Refusal(trouble=trouble)


def _checkouts(action: Action) -> list[Checkout]:
    """The one that the agent works in, and the one that holds the file."""
    folders = [action.cwd]
    if action.kind != "run" and len(action.subject) < LONGEST_PATH:
        folders.append(os.path.dirname(os.path.normpath(os.path.join(action.cwd, action.subject))))
    found = dict.fromkeys(map(find_checkout, folders))
    return [checkout for checkout in found if checkout]


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """A signal interrupts even a regular expression that is backtracking.

    The limit is on processor time, so that a busy machine cannot switch a guard off.
    """

    def expire(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGPROF, expire)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _slow_questions(brief: Brief) -> SlowQuestions:
    def is_harmless(path: str, removing: bool) -> bool:
        from workbench.guards import context

        return context.is_harmless(brief, path, removing)

    def alters_contract(rewrite: Callable[[str], str]) -> str:
        from workbench.guards import context

        return context.alters_contract(brief, rewrite)

    return SlowQuestions(is_harmless, alters_contract)


def _stamps(places: list[str]) -> list[str]:
    paths = list(places)
    for place in places:
        for folder, _, names in os.walk(place):
            paths += [f"{folder}/{name}" for name in names]
    stamps = []
    for path in paths:
        with contextlib.suppress(OSError):
            info = os.stat(path)
            stamps.append(f"{path} {info.st_size} {info.st_ctime_ns}")
    return [*stamps, *(os.environ.get(name, "") for name in ("HOME", "XDG_CONFIG_HOME"))]


def _brief(checkout: Checkout) -> Brief:
    kept = os.path.join(checkout.own, "brief.json")
    return _kept_brief(checkout, kept) or _new_brief(checkout, kept)


def _kept_brief(checkout: Checkout, kept: str) -> Brief | None:
    with contextlib.suppress(OSError, ValueError, TypeError), open(kept, "rb") as file:
        places, stamps, fields = json.load(file)
        brief = Brief(*fields)
        if brief.root == checkout.root and stamps == _stamps(places):
            return brief._replace(guards=[Guard(*guard) for guard in brief.guards])
    return None


def _new_brief(checkout: Checkout, kept: str) -> Brief:
    from pathlib import Path

    from workbench.files import write_atomically
    from workbench.git.repository import Repository
    from workbench.guards import context

    repo = Repository(Path(checkout.root))
    places = context.sources(repo)
    # Stamped first: what changes while the brief is being made must not look accounted for.
    stamps = _stamps(places)
    brief = context.make_brief(repo)
    with contextlib.suppress(OSError):
        write_atomically(Path(kept), json.dumps([places, stamps, brief]).encode())
    return brief
