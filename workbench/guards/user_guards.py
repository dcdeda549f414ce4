"""Apply the guards that users write."""

import re
import time

from workbench.guards.effects import Effects, paths_from
from workbench.guards.model import Action, Guard, matches


def holds_now(guard: Guard) -> bool:
    now = time.localtime()
    minute = (now.tm_wday * 24 + now.tm_hour) * 60 + now.tm_min
    return not guard.minutes or any(start <= minute < end for start, end in guard.minutes)


def blocks(guard: Guard, root: str, effects: Effects) -> bool:
    if not guard.command:
        return any(_blocks_file(guard, root, action) for action in effects.files)
    if effects.overlong:
        return _found_anywhere(guard.command, effects.overlong)
    pattern = re.compile(guard.command)
    pipeline = ""
    for call in effects.calls:
        text = " ".join(call.words)
        pipeline = f"{pipeline} | {text}" if call.piped else text
        if pattern.search(text) or pattern.search(pipeline):
            return True
    return False


def _blocks_file(guard: Guard, root: str, action: Action) -> bool:
    if action.kind in ("read", "search") and not guard.reads:
        return False
    return any(
        matches(guard.paths, path) or matches(guard.paths, f"{path}/")
        for path in paths_from(root, action)
    )


def _found_anywhere(pattern: str, text: str) -> bool:
    for separator in ";&|()`":
        text = text.replace(separator, "\n")
    if pattern.startswith("^"):
        pattern = rf"\b{pattern[1:]}"
    return re.search(pattern, text, re.M) is not None
