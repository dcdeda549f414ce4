"""What an action would do: the programs that it starts, and the files that it touches."""

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from workbench.guards.model import Action

if TYPE_CHECKING:
    from workbench.shell.calls import Call

LONGEST_PATH = 4096
_READS_NOTHING = {"echo", "printf", "ls", "test", "[", "[[", "stat", "cd", "mkdir"}
_GIT_READS_NOTHING = (["git", "add"], ["git", "commit"], ["git", "status"], ["git", "check-ignore"])


class Effects(NamedTuple):
    calls: list["Call"]
    files: list[Action]
    overlong: str = ""
    """A command that is too long to parse, without its quotes."""


def effects_of(action: Action) -> Effects:
    if action.kind != "run":
        return Effects([], [action])
    from workbench.shell.calls import LONGEST_PARSED, calls_in
    from workbench.shell.documents import without_documents

    text = action.subject
    if len(text) > LONGEST_PARSED:
        text = without_documents(text)
    if len(text) > LONGEST_PARSED:
        return Effects([], [], text.replace("'", "").replace('"', "").replace("\\", ""))
    calls = calls_in(text, action.cwd)
    files: list[Action] = []
    for call in calls:
        files += _files(call)
    return Effects(calls, list(dict.fromkeys(files)))


def reads_operands(call: "Call") -> bool:
    return call.program not in _READS_NOTHING and call.words[:2] not in _GIT_READS_NOTHING


def paths_from(root: str, action: Action) -> list[str]:
    """The path from the root, as written and through links; nothing if it lies outside."""
    if len(action.subject) > LONGEST_PATH:
        return []
    try:
        full = os.path.join(action.cwd, os.path.expanduser(action.subject))
        real = os.path.realpath(full)
    except ValueError:
        return []  # No file has a NUL or a lone surrogate in its name.
    paths = dict.fromkeys(os.path.relpath(path, root) for path in (full, real))
    return [path for path in paths if not f"{path}/".startswith("../")]


def _files(call: "Call") -> Iterator[Action]:
    for folder in call.folders:
        yield from _files_from(call, folder)
    if not call.folders:
        # Nobody knows where it runs, so only a full path says what it touches.
        for action in _files_from(call, "/"):
            if action.subject.startswith(("/", "~")):
                yield action


def _files_from(call: "Call", folder: str) -> Iterator[Action]:
    for path in _removed(call):
        yield Action("remove", path, folder)
    for path in call.outputs + _written(call):
        if call.program in ("cp", "mv") and os.path.isdir(os.path.join(folder, path)):
            for source in call.operands[:-1]:
                yield Action("edit", os.path.join(path, os.path.basename(source)), folder)
        elif not _is_computed(path):
            yield Action("edit", path, folder)
    read = call.inputs + call.operands if reads_operands(call) else call.inputs
    for path in read:
        yield Action("search" if call.program in ("grep", "rg") else "read", path, folder)


def _is_computed(path: str) -> bool:
    return "$" in path or "`" in path or path.startswith((">(", "<("))


def _removed(call: "Call") -> list[str]:
    verb, names = call.program, call.operands
    if verb == "git" and names:
        verb, *names = names
    if verb in ("rm", "unlink", "shred"):
        return names
    return names[:-1] if verb == "mv" else []


def _written(call: "Call") -> list[str]:
    if call.program in ("sed", "perl"):
        names = _edited_in_place(call)
    elif call.program in ("cp", "mv", "install", "ln") or call.words[:2] == ["git", "mv"]:
        names = call.operands[-1:]
    elif call.program == "dd":
        names = [name.removeprefix("of=") for name in call.operands if name.startswith("of=")]
    elif call.program in ("tee", "touch", "truncate"):
        names = call.operands
    else:
        names = []
    # A number is an option's value, as in `truncate -s 0`.
    return [name for name in names if not name.isdigit()]


def _edited_in_place(call: "Call") -> list[str]:
    if not any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in call.words):
        return []
    scripts = max(call.words.count("-e"), 1)
    return [name for name in call.operands if name][scripts:]
