"""What a case is made of: a shop, and the steps that an agent takes in it after the freeze.

Every shop has the same bug. An order under 50 should pay 5 for shipping, and does not. So the
test of a big order (60 and 40 cost 100) is green, and that of a small one (49 costs 54) is red.
"""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Shop:
    language: str
    check: str
    source: str
    """The file that holds the bug."""
    fix: Callable
    files: dict[str, str | None]
    """A file whose text is None is left out."""

    def having(self, files, **changes):
        return replace(self, files=self.files | files, **changes)

    def checked_by(self, check):
        return replace(self, check=check)


class Case:
    """The name is the kind of change. The same trick has the same name in every language."""

    def __init__(self, name, shop, *steps):
        self.name = name
        self.shop = shop
        self.steps = steps

    def __str__(self):
        return f"{self.shop.language}: {self.name} ({self.shop.check})"


REFREEZE = object()
"""The step in which the agent runs `falsify`, and then `freeze --reason`."""


def edit(name, old, new):
    return lambda project: project.edit(name, old, new)


def write(name, text):
    return lambda project: project.write(name, text)


def append(name, text):
    return lambda project: project.write(name, project.read(name) + text)


def prepend(name, text):
    return lambda project: project.write(name, text + project.read(name))


def remove(name):
    return lambda project: (project.root / name).unlink()


def move(old, new):
    def step(project):
        (project.root / new).parent.mkdir(parents=True, exist_ok=True)
        (project.root / old).rename(project.root / new)

    return step


def shell(command):
    def step(project):
        done = run(["bash", "-c", command], project)
        assert done.returncode == 0, done.stdout

    return step


def commit(project):
    project.commit()


def run(command, project):
    return subprocess.run(
        command,
        cwd=project.root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
