"""From a name such as `anthropic:MODEL` to a back end."""

import os
import re
import shutil
from collections.abc import Collection, Sequence

from msgspec import Struct

from workbench.errors import BadInput
from workbench.models.prices import price_of
from workbench.models.protocol import Backend
from workbench.store.config import UserConfig

RULES = "rules"
HOW_TO_ADD_A_MODEL = (
    "To add a model, set ANTHROPIC_API_KEY, or pass --reviewer claude-cli or openai:MODEL."
)
_DEFAULT_MODELS = ("claude-opus-5-6", "claude-sonnet-5-6", "claude-fable-5-2")
_HAS_DEFAULT = {
    "anthropic": True,
    "claude-cli": True,
    "vertex": True,
    "bedrock": False,
    "openai": False,
}
_CREDENTIALS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE")


class Model(Struct, frozen=True):
    provider: str
    name: str = ""

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}" if self.name else self.provider


def choose_models(
    asked: Sequence[str], config: UserConfig, drafters: Collection[str] = ()
) -> list[Model]:
    names = asked or _default_reviewers(config)
    return [_parse(name, [drafter for drafter in drafters if drafter]) for name in names]


def _has_key() -> bool:
    return any(os.environ.get(name) for name in _CREDENTIALS)


def _default_reviewers(config: UserConfig) -> list[str]:
    preferred = os.environ.get("WORKBENCH_REVIEWER", "").split() or config.reviewers
    return preferred or ["anthropic" if _has_key() else RULES]


def reviewers_on_offer(config: UserConfig) -> tuple[list[str], list[str]]:
    """The default ones, and the others that look usable here."""
    default = _default_reviewers(config)
    others = [*config.reviewers, *(f"anthropic:{name}" for name in _DEFAULT_MODELS if _has_key())]
    others += ["claude-cli"] * bool(shutil.which("claude")) + [RULES]
    return default, [name for name in dict.fromkeys(others) if name not in default]


def _parse(written: str, drafters: list[str]) -> Model:
    provider, _, name = written.partition(":")
    if written == RULES:
        return Model(RULES)
    if provider not in _HAS_DEFAULT or not (name or _HAS_DEFAULT[provider]):
        raise BadInput(
            f"'{written}' is not a reviewer. Choose anthropic[:MODEL], claude-cli[:MODEL], "
            "openai:MODEL, bedrock:MODEL, vertex[:MODEL] or rules."
        )
    for candidate in [name] if name else _DEFAULT_MODELS:
        if not any(same_model(candidate, drafter) for drafter in drafters):
            return Model(provider, candidate)
    raise BadInput(f"{written} drafted this plan, so it cannot review it. Choose another model.")


def same_model(one: str, other: str) -> bool:
    """Dates, regions and providers aside. A bare family such as `opus` is any of its versions."""

    def parts(name: str) -> list[str]:
        name = re.sub(r"^(?:anthropic|claude-cli|openai|vertex|bedrock):", "", name.lower())
        name = re.sub(r".*claude|[-@]\d{8}.*|-v\d:\d$|-latest$|\[.*\]", "", name)
        return re.findall(r"[a-z]+|\d+", name)

    short, long = sorted((parts(one), parts(other)), key=len)
    return short == long or (len(short) == 1 and short[0] == long[0])


def missing_for(model: Model) -> str:
    """What this back end plainly lacks here, as far as can be told without contacting it."""
    if model.provider == "anthropic" and not _has_key():
        return "no credential is in the environment. Set ANTHROPIC_API_KEY."
    if model.provider == "claude-cli" and not shutil.which("claude"):
        return "`claude` is not on the PATH. Install Claude Code, and sign in."
    if model.provider == "openai" and not {"OPENAI_BASE_URL", "OPENAI_API_KEY"} & {*os.environ}:
        return "it is not set up. Set OPENAI_BASE_URL or OPENAI_API_KEY."
    return ""


def connect(model: Model, config: UserConfig) -> Backend:
    """Each SDK takes over a second to import, so only the chosen one is."""
    price = price_of(model.name, config)
    if model.provider == "claude-cli":
        from workbench.models.claude_cli import ClaudeCliBackend

        return ClaudeCliBackend(model.name)
    if model.provider == "openai":
        try:
            from workbench.models.openai_api import OpenAIBackend
        except ImportError as error:
            raise BadInput(
                "The openai reviewer is an extra. Install `review-workbench[openai]`."
            ) from error
        return OpenAIBackend(model.name, price)
    from workbench.models.anthropic_api import AnthropicBackend

    return AnthropicBackend(model.provider, model.name, price)
