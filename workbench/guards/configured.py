"""The guards that users write in their configuration."""

import re

from workbench.errors import BadInput
from workbench.guards.builtin import Action, Guard, blocks
from workbench.patterns import glob_expressions
from workbench.store.config import GuardSetting

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY, _WEEK = 24 * 60, 7 * 24 * 60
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


def failed_example(setting: GuardSetting, root: str) -> str:
    """The examples are only matched, never run, and the time window is left aside."""
    guard = compile_guard(setting)
    for example, expected in ((setting.blocks, True), (setting.allows, False)):
        is_command = setting.command or " " in example
        action = Action("run", example, root) if is_command else Action("edit", example, root)
        if blocks(guard, root, action) != expected:
            return f"it {'lets through' if expected else 'blocks'} its example `{example}`"
    return ""


def _minutes(window: str) -> list[tuple[int, int]]:
    if not window:
        return []
    found = _WINDOW.fullmatch(window.strip().lower().replace("–", "-"))
    spans = [span.split("-") for span in found[1].replace(",", " ").split()] if found else []
    unknown = any(day[:3] not in _DAYS for span in spans for day in span)
    if not found or unknown or max(int(found[2] or 0), int(found[4] or 0)) > 24:
        raise BadInput(
            f"'{window}' is not a window. Write days, hours or both: mon-fri 17:00-09:00."
        )
    days = []
    for span in spans or [["mon", "sun"]]:
        first, last = (_DAYS.index(span[at][:3]) for at in (0, -1))
        days += [(first + step) % 7 for step in range((last - first) % 7 + 1)]
    start, end = (int(found[at] or 0) * 60 + int(found[at + 1] or 0) for at in (2, 4))
    length = (end - start) % _DAY or _DAY
    starts = (day * _DAY + start - back for day in days for back in (0, _WEEK))
    return [(at, at + length) for at in starts if at + length > 0]
