"""Settings. A repository's can shape a run; only the user's can say where requests go."""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

import platformdirs
from msgspec import Meta, Struct

from workbench.files import parse_yaml, read_text
from workbench.git.repository import HOME, Repository
from workbench.text import canonical

T = TypeVar("T")

CONFIG = f"{HOME}/config.yaml"


Filled = Annotated[str, Meta(min_length=1)]


class GuardSetting(Struct, forbid_unknown_fields=True):
    """Something that an agent may not do."""

    reason: Filled
    blocks: Filled
    allows: Filled
    path: str = ""
    command: str = ""
    reads: bool = False
    window: str = ""


class RepositoryConfig(Struct, forbid_unknown_fields=True):
    gate: str | None = None
    target: str | None = None
    timeout: Annotated[float, Meta(gt=0)] = 600
    setup: str | None = None
    """Prepares a scratch copy. Like a check, it runs only once approved."""
    tests: list[str] = []
    elevated: list[str] = []
    guards: list[GuardSetting] = []


class Strategy(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A way of having a plan implemented."""

    command: str
    prompt: str = ""
    model: str = ""
    timeout: Annotated[float, Meta(gt=0)] = 3600


class UserConfig(Struct, forbid_unknown_fields=True):
    reviewers: list[str] = []
    max_dollars: Annotated[float, Meta(gt=0)] = 5
    max_turns: Annotated[int, Meta(gt=0)] = 30
    max_output_tokens: Annotated[int, Meta(gt=0)] = 32_000
    concurrency: Annotated[int, Meta(gt=0)] = 4
    part_size: Annotated[int, Meta(ge=2000)] = 300_000
    """The most characters of diff that one reviewer is given."""
    prices: dict[str, tuple[float, float, float]] = {}
    """Dollars per million input, output and cache-read tokens, by model."""
    strategies: dict[str, Strategy] = {}
    guards: list[GuardSetting] = []
    theme: Literal["dark", "light"] = "dark"
    keys: dict[str, str] = {}


def repository_config(repo: Repository) -> RepositoryConfig:
    return _load(repo.root / CONFIG, RepositoryConfig, CONFIG)


def user_folder() -> Path:
    return platformdirs.user_config_path("workbench")


def user_config() -> UserConfig:
    path = user_folder() / "config.yaml"
    return _load(path, UserConfig, str(path))


def _load(path: Path, shape: type[T], name: str) -> T:
    if not path.exists():
        return shape()
    return parse_yaml(canonical(read_text(path, name)), shape, name)
