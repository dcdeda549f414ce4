"""Where a shell may be after `cd`, `pushd` or `popd`, each of which may fail."""

import os
from typing import NamedTuple

_MOST_PLACES = 24
_LONGEST_HISTORY = 20
_LONGEST_PATH = 4096


class Place(NamedTuple):
    """One state in which the shell may be."""

    folder: str | None
    """None where only running the command would tell."""
    previous: str | None = None
    stack: tuple[str | None, ...] = ()
    changes: tuple[tuple[str, bool], ...] = ()
    """Paths that the script has made (True) or removed (False), the latest first."""
    exits_on_failure: bool = False

    def resolve(self, path: str) -> str | None:
        for name, value in (("HOME", os.path.expanduser("~")), ("PWD", self.folder)):
            if value:
                path = path.replace(f"${{{name}}}", value).replace(f"${name}", value)
        if not path.isprintable() or any(character in path for character in "$`*?"):
            return None
        path = os.path.join(self.folder or "", os.path.expanduser(path))
        if not os.path.isabs(path) or len(path) > _LONGEST_PATH:
            return None
        return os.path.normpath(path)

    def has_folder(self, folder: str) -> bool:
        for path, made in self.changes:
            if made and f"{path}/".startswith(f"{folder}/"):
                return True
            if not made and f"{folder}/".startswith(f"{path}/"):
                return False
        return os.path.isdir(folder) and os.access(folder, os.X_OK)


class Ends(NamedTuple):
    """Where the shell may be after a command, by whether it succeeded."""

    passed: list[Place]
    failed: list[Place]

    @property
    def either(self) -> list[Place]:
        return merged(self.failed, self.passed)


def merged(first: list[Place], second: list[Place]) -> list[Place]:
    places = list(dict.fromkeys(first + second))
    if len(places) > _MOST_PLACES:
        places = list(dict.fromkeys(Place(place.folder) for place in places))
    return places[:_MOST_PLACES]


def after(words: list[str], places: list[Place]) -> Ends:
    """The places after a simple command."""
    if not words or words[0] not in _STEPS:
        return Ends(places, places)
    ends = Ends([], [])
    for place in places:
        step = _STEPS[words[0]](words[1:], place)
        ends = Ends(ends.passed + step.passed, ends.failed + step.failed)
    return Ends(merged(ends.passed, []), merged(ends.failed, []))


def _operands(arguments: list[str]) -> list[str]:
    return [word for word in arguments if word == "-" or not word.startswith("-")]


def _enter(folder: str | None, place: Place, stack: tuple[str | None, ...]) -> Ends:
    """A folder that is not there now may yet be made, so it can go either way."""
    moved = place._replace(folder=folder, previous=place.folder, stack=stack)
    if folder is not None and place.has_folder(folder):
        return Ends([moved], [])
    return Ends([moved], [place])


def _cd(arguments: list[str], place: Place) -> Ends:
    target, *extra = _operands(arguments) or ["~"]
    if extra:
        return Ends([], [place])
    folder = place.previous if target in ("-", "$OLDPWD") else place.resolve(target)
    return _enter(folder, place, place.stack)


def _pushd(arguments: list[str], place: Place) -> Ends:
    if "-n" in arguments:
        return Ends([place], [place])
    operands = _operands(arguments)
    if operands:
        stack = (place.folder, *place.stack)[:_LONGEST_HISTORY]
        return _enter(place.resolve(operands[0]), place, stack)
    if place.stack:
        return _enter(place.stack[0], place, (place.folder, *place.stack[1:]))
    return _enter(None, place, place.stack)


def _popd(arguments: list[str], place: Place) -> Ends:
    if place.stack and not arguments:
        return _enter(place.stack[0], place, place.stack[1:])
    return _enter(None, place, place.stack)


def _with_changes(place: Place, paths: list[str], *, made: bool) -> Place:
    changes = (*((path, made) for path in paths), *place.changes)
    return place._replace(changes=changes[:_LONGEST_HISTORY])


def _paths(arguments: list[str], place: Place) -> list[str]:
    paths = map(place.resolve, _operands(arguments)[:_LONGEST_HISTORY])
    return [path for path in paths if path]


def _mkdir(arguments: list[str], place: Place) -> Ends:
    paths = _paths(arguments, place)
    with_parents = "--parents" in arguments or any(word.startswith("-p") for word in arguments)
    made = _with_changes(place, paths, made=True)
    if paths and all(_can_make(path, place, with_parents) for path in paths):
        return Ends([made], [])
    return Ends([made], [place])


def _can_make(path: str, place: Place, with_parents: bool) -> bool:
    if place.has_folder(path):
        return with_parents
    parent = os.path.dirname(path)
    while with_parents and not os.path.lexists(parent):
        parent = os.path.dirname(parent)
    is_writable = os.access(parent, os.W_OK) or not os.path.lexists(parent)
    return place.has_folder(parent) and is_writable and not os.path.isfile(path)


def _remove(arguments: list[str], place: Place) -> Ends:
    folders = [path for path in _paths(arguments, place) if place.has_folder(path)]
    changed = _with_changes(place, folders, made=False)
    return Ends([changed], [changed])


def _move(arguments: list[str], place: Place) -> Ends:
    return _remove(arguments[:-1], place)


def _set(arguments: list[str], place: Place) -> Ends:
    for word in arguments:
        if word.startswith(("-", "+")) and "e" in word:
            place = place._replace(exits_on_failure=word.startswith("-"))
    return Ends([place], [])


def _exit(arguments: list[str], place: Place) -> Ends:
    return Ends([], [])


_STEPS = {
    "cd": _cd,
    "pushd": _pushd,
    "popd": _popd,
    "mkdir": _mkdir,
    "rm": _remove,
    "rmdir": _remove,
    "mv": _move,
    "set": _set,
    "exit": _exit,
}
