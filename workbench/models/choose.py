"""From a name such as `anthropic:MODEL` to a back end."""

import os
import re
from collections.abc import Collection, Sequence

from msgspec import Struct

from workbench.errors import BadInput
from workbench.models.environment import (
    find_claude,
    has_anthropic_credential,
    require_claude,
    require_openai_key,
)
from workbench.models.prices import price_of
from workbench.models.protocol import Backend, ModelError
from workbench.store.config import UserConfig

RULES = "rules"
HOW_TO_ADD_A_MODEL = (
    "To add a model, set ANTHROPIC_API_KEY, or pass --reviewer claude-cli or openai:MODEL."
)
_DEFAULT_MODELS = ("claude-opus-5-6", "claude-sonnet-5-6", "claude-fable-5-2")
_PROVIDERS = ("anthropic", "claude-cli", "vertex", "bedrock", "openai")
_NEED_A_MODEL_NAME = ("bedrock", "openai")


class Model(Struct, frozen=True):
    provider: str
    name: str = ""

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}" if self.name else self.provider


def choose_models(
    asked: Sequence[str], config: UserConfig, drafters: Collection[str] = ()
) -> list[Model]:
    names = asked or _default_reviewers(config)
    named_drafters = [drafter for drafter in drafters if drafter]
    return [_parse(name, named_drafters) for name in names]


def _default_reviewers(config: UserConfig) -> list[str]:
    preferred = os.environ.get("WORKBENCH_REVIEWER", "").split() or config.reviewers
    if preferred:
        return preferred
    if has_anthropic_credential():
        return ["anthropic"]
    return [RULES]


def reviewers_on_offer(config: UserConfig) -> tuple[list[str], list[str]]:
    """The default ones, and the others that look usable here."""
    default = _default_reviewers(config)
    others = list(config.reviewers)
    if has_anthropic_credential():
        others += [f"anthropic:{name}" for name in _DEFAULT_MODELS]
    if find_claude():
        others.append("claude-cli")
    others.append(RULES)
    return default, [name for name in dict.fromkeys(others) if name not in default]


def _parse(written: str, drafters: list[str]) -> Model:
    if written == RULES:
        return Model(RULES)
    provider, _, name = written.partition(":")
    if provider not in _PROVIDERS or (provider in _NEED_A_MODEL_NAME and not name):
        raise BadInput(
            f"'{written}' is not a reviewer. Choose anthropic[:MODEL], claude-cli[:MODEL], "
            "openai:MODEL, bedrock:MODEL, vertex[:MODEL] or rules."
        )
    candidates = (name,) if name else _DEFAULT_MODELS
    for candidate in candidates:
        if not any(same_model(candidate, drafter) for drafter in drafters):
            return Model(provider, candidate)
    raise BadInput(f"{written} drafted this plan, so it cannot review it. Choose another model.")


def same_model(one: str, other: str) -> bool:
    """Dates, regions and providers aside. A bare family such as `opus` is any of its versions."""
    short, long = sorted((_family_and_version(one), _family_and_version(other)), key=len)
    return short == long or (len(short) == 1 and short[0] == long[0])


def _family_and_version(name: str) -> list[str]:
    name = re.sub(rf"^(?:{'|'.join(_PROVIDERS)}):", "", name.lower())
    name = re.sub(r".*claude|[-@]\d{8}.*|-v\d:\d$|-latest$|\[.*\]", "", name)
    return re.findall(r"[a-z]+|\d+", name)


def missing_for(model: Model) -> str | None:
    """What this back end plainly lacks here, as far as can be told without contacting it."""
    if model.provider == "anthropic" and not has_anthropic_credential():
        return "no credential is in the environment. Set ANTHROPIC_API_KEY."
    try:
        if model.provider == "claude-cli":
            require_claude()
        elif model.provider == "openai":
            require_openai_key()
    except ModelError as error:
        return str(error)
    return None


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
