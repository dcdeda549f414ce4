"""Find and hash the gate. Parsing it is the business of `workbench.gate` alone."""

from pathlib import Path

from workbench.errors import BadInput
from workbench.git.repository import HOME, Repository
from workbench.store.config import RepositoryConfig
from workbench.text import file_hash

GATE_NAME = "GATE.md"
USUAL_PLACES = (f"{HOME}/{GATE_NAME}", GATE_NAME)


def find_gate(repo: Repository, config: RepositoryConfig) -> Path | None:
    if config.gate is None:
        return next((path for name in USUAL_PLACES if (path := repo.root / name).is_file()), None)
    if not (path := repo.root / config.gate).is_file():
        raise BadInput(
            f"{HOME}/config.yaml: the gate {config.gate} does not exist. "
            "Create it, or remove the setting."
        )
    return path


def gate_hash(repo: Repository, config: RepositoryConfig) -> str:
    path = find_gate(repo, config)
    return file_hash(path.read_bytes()) if path else "defaults"
