"""What an agent may not do, whatever harness it runs in.

The pre-tool hook imports this on every call, so it uses only the standard library, and works
from a `Brief` that was worked out beforehand.
"""

import os
import re
import time
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from workbench.guards.commands import Command, commands_in, without_documents

LONGEST_PARSED = 30_000
"""A longer command is only searched for telling words, so that padding cannot wear a guard out."""
_HOME = ".workbench"
_RECORDS = (f"{_HOME}/ledger", f"{_HOME}/judge", f"{_HOME}/cache", ".git/workbench")
_PERSONAL = {
    "sign",
    "accept",
    "dismiss",
    "close",
    "label",
    "confirm",
    "continue",
    "decide",
    "promote",
}
_READS_NOTHING = {"echo", "printf", "ls", "test", "[", "[[", "stat", "cd", "mkdir"}
_GIT_READS_NOTHING = (["git", "add"], ["git", "commit"], ["git", "status"], ["git", "check-ignore"])
_GATE = "The gate is a person's. Work from the plan and from `workbench feedback`."

Globs = list[tuple[str, bool]]
"""Each .gitignore line as a regular expression, and whether it includes or excludes."""


class Guard(NamedTuple):
    reason: str
    command: str
    paths: Globs
    reads: bool
    minutes: list[tuple[int, int]]
    """The spans of the week, from Monday 00:00, in which it holds; none for always."""


class Brief(NamedTuple):
    root: str
    gates: list[str]
    guards: list[Guard]
    plan: str = ""
    """The active plan. Without one, nothing is protected or outside `allow`."""
    protected: list[str] = []
    allow: Globs = []
    also_allowed: Globs = []
    trouble: str = ""


class Action(NamedTuple):
    kind: Literal["read", "search", "edit", "remove", "run"]
    subject: str
    """A path, or a shell command."""
    cwd: str
    rewrite: Callable[[str], str] | None = None
    """What an edit makes of the file's text, where that is known."""


class Checks(NamedTuple):
    """The questions that take git or the plan's reader, and are asked only when they decide."""

    is_harmless: Callable[[str, bool], bool]
    """Given a path and whether it is being removed: whether the diff will stay clear of it."""
    alters_contract: Callable[[Callable[[str], str]], str]


def objection(brief: Brief, action: Action, checks: Checks) -> str:
    """Why the built-in guards refuse an action, if they do."""
    if action.kind != "run":
        return _to_path(brief, action, checks)
    line = without_documents(action.subject)
    if len(line) > LONGEST_PARSED:
        plain = _unquoted(line)
        telling = [
            "workbench",
            *map(os.path.basename, [*brief.gates, *brief.protected, brief.plan]),
        ]
        found = next((word for word in telling if word and word in plain), "")
        return found and f"This command names {found}, and is too long to check. Shorten it."
    for command, cwd in _with_folders(line, action.cwd):
        if reason := _to_command(brief, command):
            return reason
        for each in _effects(command, cwd):
            if reason := _to_path(brief, each, checks):
                return reason
    return ""


def holds_now(guard: Guard) -> bool:
    now = time.localtime()
    minute = (now.tm_wday * 24 + now.tm_hour) * 60 + now.tm_min
    return not guard.minutes or any(start <= minute < end for start, end in guard.minutes)


def blocks(guard: Guard, root: str, action: Action) -> bool:
    if action.kind != "run":
        touches = guard.reads or action.kind in ("edit", "remove")
        return touches and any(
            matches(guard.paths, path) or matches(guard.paths, f"{path}/")
            for path in _spellings(root, action)
        )
    line = without_documents(action.subject)
    if len(line) > LONGEST_PARSED:
        for separator in ";&|()`":
            line = line.replace(separator, "\n")
        pattern = (
            guard.command.replace("^", r"\b", 1) if guard.command[:1] == "^" else guard.command
        )
        return bool(pattern and re.search(pattern, _unquoted(line), re.M))
    pipeline = ""
    for command, cwd in _with_folders(line, action.cwd):
        text = " ".join(command.words)
        pipeline = f"{pipeline} | {text}" if command.piped else text
        if guard.command and (re.search(guard.command, text) or re.search(guard.command, pipeline)):
            return True
        if guard.paths and any(blocks(guard, root, each) for each in _effects(command, cwd)):
            return True
    return False


def matches(globs: Globs, path: str) -> bool:
    return next((include for pattern, include in globs[::-1] if re.search(pattern, path)), False)


def _unquoted(line: str) -> str:
    return line.replace("'", "").replace('"', "").replace("\\", "")


def _with_folders(line: str, cwd: str) -> Iterator[tuple[Command, str]]:
    for command in commands_in(line):
        yield command, cwd
        if command.program in ("cd", "pushd") and command.operands:
            cwd = os.path.normpath(os.path.join(cwd, os.path.expanduser(command.operands[0])))


def _effects(command: Command, cwd: str) -> Iterator[Action]:
    yield from (Action("remove", path, cwd) for path in command.removed)
    for path in command.written:
        if command.program in ("cp", "mv") and os.path.isdir(os.path.join(cwd, path)):
            names = (os.path.basename(source) for source in command.operands[:-1])
            yield from (Action("edit", os.path.join(path, name), cwd) for name in names)
        elif "$" not in path:
            yield Action("edit", path, cwd)
    kind: Literal["search", "read"] = "search" if command.program in ("grep", "rg") else "read"
    read = command.inputs + command.operands * _reads_operands(command)
    yield from (Action(kind, path, cwd) for path in dict.fromkeys(read))


def _reads_operands(command: Command) -> bool:
    return command.program not in _READS_NOTHING and command.words[:2] not in _GIT_READS_NOTHING


def _to_command(brief: Brief, command: Command) -> str:
    words = command.words
    if command.program == "workbench" and not {"--help", "-h"} & set(words):
        verb = (command.operands[1:] if command.operands[:1] == ["judge"] else command.operands)[:1]
        if _PERSONAL & set(verb) or (verb == ["note"] and "--resolve" in " ".join(words)):
            return f"`workbench {verb[0]}` is a person's word. Ask them to run it."
    names = "|".join(re.escape(os.path.basename(gate)) for gate in brief.gates)
    named = re.search(rf"(?<![\w.-])(?:{names})(?![\w-])", " ".join(words))
    return _GATE if named and _reads_operands(command) else ""


def _spellings(root: str, action: Action) -> list[str]:
    """The path from the root, as written and through links; nothing if it lies outside."""
    if len(action.subject) > 4096 or "\0" in action.subject:
        return []
    full = os.path.join(action.cwd, os.path.expanduser(action.subject))
    paths = (os.path.relpath(path, root) for path in (full, os.path.realpath(full)))
    return [path for path in dict.fromkeys(paths) if not f"{path}/".startswith("../")]


def _reaches(written: str, path: str, whole_folder: bool = False) -> bool:
    """Whether a path, which may hold wildcards, names `path`, or else a folder above it."""
    asked, parts = written.lower().split("/"), path.lower().split("/")
    if len(asked) > len(parts) or (len(asked) < len(parts) and not whole_folder):
        return False
    return written == "." or all(
        part == glob or (fnmatchcase(part, glob) and (part[0] != "." or glob[0] == "."))
        for glob, part in zip(asked, parts, strict=False)
    )


def _to_path(brief: Brief, action: Action, checks: Checks) -> str:
    removing = action.kind == "remove"
    for path in _spellings(brief.root, action):
        wholesale = removing or (action.kind == "search" and path == _HOME)
        for gate in (gate for gate in brief.gates if _reaches(path, gate, wholesale)):
            if path.lower() == gate.lower() or os.path.exists(os.path.join(brief.root, gate)):
                return _GATE
        if action.kind in ("read", "search"):
            continue
        for folder in _RECORDS:
            above = removing and _reaches(path, folder, True)
            if f"{path}/".startswith(f"{folder}/") or (
                above and os.path.exists(f"{brief.root}/{folder}")
            ):
                return (
                    "Only the workbench writes its records. Run `workbench verify` to add evidence."
                )
        if brief.plan and (reason := _to_frozen_work(brief, path, action, checks)):
            return reason
    return ""


def _to_frozen_work(brief: Brief, path: str, action: Action, checks: Checks) -> str:
    removing = action.kind == "remove"
    if _reaches(path, brief.plan, removing):
        if action.rewrite is None:
            return f"{brief.plan} is frozen. Use the edit tool, or `workbench verify --write`."
        altered = checks.alters_contract(action.rewrite)
        return altered and (
            f"That changes the frozen contract ({altered}). Fill only Status and Evidence; "
            "if a criterion is wrong, say so, and a person can refreeze it."
        )
    for name in (*brief.protected, f"{_HOME}/config.yaml"):
        if _reaches(path, name, removing):
            return f"{name} is protected while {brief.plan} is active. Change the code instead."
    inside = not brief.allow or any(
        matches(globs, name)
        for globs in (brief.allow, brief.also_allowed)
        for name in (path, f"{path}/")
    )
    if inside or path.startswith((f"{_HOME}/", ".git/")) or checks.is_harmless(path, removing):
        return ""
    return f"{path} is outside what {brief.plan} allows. If the work needs it, ask a person."
