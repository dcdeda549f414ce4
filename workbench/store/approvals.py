"""Which commands this user has allowed in this repository. Kept outside the repository."""

from collections.abc import Iterable
from pathlib import Path

import platformdirs

from workbench.git.repository import Repository
from workbench.text import digest


def _file(repo: Repository) -> Path:
    return platformdirs.user_state_path("workbench") / "approvals" / digest(str(repo.private))


def unapproved(repo: Repository, commands: Iterable[str]) -> list[str]:
    path = _file(repo)
    approved = set(path.read_text().split()) if path.exists() else set()
    return [command for command in dict.fromkeys(commands) if digest(command) not in approved]


def approve(repo: Repository, commands: Iterable[str]) -> None:
    path = _file(repo)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write("".join(f"\n{digest(command)}" for command in commands))
