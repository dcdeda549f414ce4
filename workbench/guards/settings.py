"""Read the guards that users write in their configuration."""

import re

from workbench.errors import BadInput
from workbench.guards.effects import effects_of
from workbench.guards.model import Action, Guard
from workbench.guards.user_guards import blocks
from workbench.patterns import glob_expressions
from workbench.store.config import GuardSetting

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY = 24 * 60
_WEEK = 7 * _DAY
_WINDOW = re.compile(r"([a-z, -]*?) *(?:(\d\d?):([0-5]\d) *- *(\d\d?):([0-5]\d))?")


def compile_guard(setting: GuardSetting) -> Guard:
    if bool(setting.path) == bool(setting.command):
        raise BadInput(f"The guard '{setting.reason}' needs either a path or a command.")
    try:
        re.compile(setting.command)
    except (re.error, RecursionError, OverflowError) as error:
        raise BadInput(f"The guard '{setting.reason}': {error}. Mend its command.") from error
    paths = glob_expressions([setting.path] if setting.path else [])
    return Guard(setting.reason, setting.command, paths, setting.reads, _minutes(setting.window))


def failed_example(setting: GuardSetting, root: str) -> str | None:
    """The examples are only matched, never run, and the time window is left aside."""
    guard = compile_guard(setting)
    if not _blocks_example(guard, setting.blocks, root):
        return f"it lets through its example `{setting.blocks}`"
    if _blocks_example(guard, setting.allows, root):
        return f"it blocks its example `{setting.allows}`"
    return None


def _blocks_example(guard: Guard, example: str, root: str) -> bool:
    is_command = guard.command or " " in example
    action = Action("run" if is_command else "edit", example, root)
    return blocks(guard, root, effects_of(action))


def _minutes(window: str) -> list[tuple[int, int]]:
    if not window:
        return []
    try:
        days, start, end = _read_window(window.strip().lower().replace("–", "-"))
    except ValueError:
        message = f"'{window}' is not a window. Write days, hours or both: mon-fri 17:00-09:00."
        raise BadInput(message) from None
    length = (end - start) % _DAY or _DAY
    spans = []
    for day in days:
        opens = day * _DAY + start
        spans.append((opens, opens + length))
        if opens + length > _WEEK:
            spans.append((opens - _WEEK, opens + length - _WEEK))
    return spans


def _read_window(window: str) -> tuple[list[int], int, int]:
    """Its days, and the minutes of the day at which it starts and ends."""
    found = _WINDOW.fullmatch(window)
    if found is None:
        raise ValueError(window)
    return _days(found[1]), _minute(found[2], found[3]), _minute(found[4], found[5])


def _days(written: str) -> list[int]:
    days = []
    for span in written.replace(",", " ").split() or ["mon-sun"]:
        named = [_DAYS.index(name[:3]) for name in span.split("-")]
        count = (named[-1] - named[0]) % 7 + 1
        days += [(named[0] + step) % 7 for step in range(count)]
    return days


def _minute(hours: str | None, minutes: str | None) -> int:
    if int(hours or 0) > 24:
        raise ValueError(hours)
    return int(hours or 0) * 60 + int(minutes or 0)
