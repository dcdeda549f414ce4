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
_OPTION_WITHOUT_VALUE = re.compile(r"-[nirRlLwcoqsvxFEPHhI]+")
_BRACES = re.compile(r"(?<!\$)\{([^{},]*(?:,[^{},]*){1,20})\}")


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


def words_read(call: "Call") -> list[str]:
    """The words of a call that may name a file whose content it reads."""
    if call.program in _READS_NOTHING or call.words[:2] in _GIT_READS_NOTHING:
        return []
    if call.program == "find":
        return _without_exclusions(call.words)
    if call.program in ("grep", "rg") and _starts_with_pattern(call):
        words = list(call.words)
        words.remove(call.operands[0])
        return words
    return call.words


def _without_exclusions(words: list[str]) -> list[str]:
    """`find -not -path X` names X only to leave it out."""
    kept = []
    for index, word in enumerate(words):
        is_negated = index >= 2 and words[index - 2] in ("-not", "!")
        if not is_negated and words[index + 1 : index + 2] != ["-prune"]:
            kept.append(word)
    return kept


def _starts_with_pattern(call: "Call") -> bool:
    """Only where no option before it could have taken it as its value, or supplied a pattern."""
    if not call.operands:
        return False
    options = [word for word in call.words[1:] if word.startswith("-")]
    return all(_OPTION_WITHOUT_VALUE.fullmatch(option) for option in options)


def _searches_folders(call: "Call") -> bool:
    if call.program == "find":
        return "-exec" in call.words
    if call.words[:2] == ["git", "log"]:
        return "-p" in call.words
    return call.program in ("grep", "rg") or call.words[:2] == ["git", "grep"]


def _expanded(word: str) -> list[str]:
    """`a{b,c}` is `ab` and `ac`. Only the first pair of braces is followed."""
    braces = _BRACES.search(word)
    if braces is None:
        return [word]
    return [word[: braces.start()] + part + word[braces.end() :] for part in braces[1].split(",")]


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
    call = call._replace(words=[each for word in call.words for each in _expanded(word)])
    call = _with_target_last(call)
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
    operands = [word for word in words_read(call)[1:] if not word.startswith("-")]
    for path in call.inputs + operands:
        yield Action("search" if _searches_folders(call) else "read", path, folder)


def _with_target_last(call: "Call") -> "Call":
    """`cp -t B A` is `cp A B`."""
    words = call.words
    if call.program not in ("cp", "mv") or "-t" not in words[:-1]:
        return call
    option = words.index("-t")
    return call._replace(words=[*words[:option], *words[option + 2 :], words[option + 1]])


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
