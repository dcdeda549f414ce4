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
        usual = [repo.root / name for name in USUAL_PLACES]
        return next((path for path in usual if path.is_file()), None)
    path = repo.root / config.gate
    if not path.is_file():
        raise BadInput(
            f"{HOME}/config.yaml: the gate {config.gate} does not exist. "
            "Create it, or remove the setting."
        )
    return path


def gate_hash(repo: Repository, config: RepositoryConfig) -> str:
    path = find_gate(repo, config)
    return file_hash(path.read_bytes()) if path else "defaults"
