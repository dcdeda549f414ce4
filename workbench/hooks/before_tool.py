"""The pre-tool hook: the guards, from a brief that is worked out again only when it may differ."""

import contextlib
import json
import os
import signal
from collections.abc import Callable, Iterator

from workbench.guards.builtin import Action, Brief, Checks, Guard, blocks, holds_now, objection
from workbench.hooks.checkout import Checkout, find_checkout

SECONDS_PER_GUARD = 0.25


def refusal(action: Action) -> tuple[str, str]:
    """Why the action is refused, if it is; and what kept a guard from working, if anything."""
    places = [action.cwd]
    if action.kind != "run" and len(action.subject) < 4096:
        places.append(os.path.dirname(os.path.normpath(os.path.join(action.cwd, action.subject))))
    trouble = ""
    for checkout in filter(None, dict.fromkeys(map(find_checkout, places))):
        brief = _brief(checkout)
        if reason := objection(brief, action, _checks(brief)):
            return reason, ""
        trouble = trouble or brief.trouble
        for guard in filter(holds_now, brief.guards):
            try:
                with time_limit(SECONDS_PER_GUARD):
                    if blocks(guard, brief.root, action):
                        return guard.reason, ""
            except TimeoutError:
                trouble = f"the guard '{guard.reason}' took too long, and was skipped. Simplify it."
    return "", trouble


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """A signal interrupts even a regular expression that is backtracking."""

    def expire(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _checks(brief: Brief) -> Checks:
    def is_harmless(path: str, removing: bool) -> bool:
        from workbench.guards import context

        return context.is_harmless(brief, path, removing)

    def alters_contract(rewrite: Callable[[str], str]) -> str:
        from workbench.guards import context

        return context.alters_contract(brief, rewrite)

    return Checks(is_harmless, alters_contract)


def _stamps(places: list[str]) -> list[str]:
    inside = (
        f"{at}/{name}" for place in places for at, _, names in os.walk(place) for name in names
    )
    stamps = []
    for path in (*places, *inside):
        with contextlib.suppress(OSError):
            info = os.stat(path)
            stamps.append(f"{path} {info.st_size} {info.st_ctime_ns}")
    return [*stamps, *(os.environ.get(name, "") for name in ("HOME", "XDG_CONFIG_HOME"))]


def _brief(checkout: Checkout) -> Brief:
    kept = os.path.join(checkout.own, "brief.json")
    with contextlib.suppress(OSError, ValueError, TypeError), open(kept, "rb") as file:
        places, stamps, fields = json.load(file)
        if stamps == _stamps(places) and (brief := Brief(*fields)).root == checkout.root:
            return brief._replace(guards=[Guard(*guard) for guard in brief.guards])
    from pathlib import Path

    from workbench.files import write_atomically
    from workbench.git.repository import Repository
    from workbench.guards import context

    repo = Repository(Path(checkout.root))
    # Stamped first: what changes while the brief is being made must not look accounted for.
    stamps = _stamps(places := context.sources(repo))
    brief = context.make_brief(repo)
    with contextlib.suppress(OSError):
        write_atomically(Path(kept), json.dumps([places, stamps, brief]).encode())
    return brief
