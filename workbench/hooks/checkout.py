"""Find a repository without starting git, which would take as long as a whole hook may."""

import contextlib
import os
from typing import NamedTuple


class Checkout(NamedTuple):
    root: str
    git_dir: str

    @property
    def own(self) -> str:
        return os.path.join(self.git_dir, "workbench")


def find_checkout(path: str) -> Checkout | None:
    while not os.path.exists(os.path.join(path, ".git")):
        parent = os.path.dirname(path)
        if parent == path:
            return None
        path = parent
    marker = os.path.join(path, ".git")
    if os.path.isdir(marker):
        return Checkout(path, marker)
    with open(marker) as file:
        return Checkout(path, os.path.join(path, file.read().removeprefix("gitdir:").strip()))


def note_fired(checkout: Checkout, name: str) -> None:
    folder = os.path.join(checkout.own, "fired")
    with contextlib.suppress(OSError):
        os.makedirs(folder, exist_ok=True)
        with open(os.path.join(folder, name), "w"):
            pass
