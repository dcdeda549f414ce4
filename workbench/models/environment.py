"""What each back end needs from this machine. No SDK is imported to find out."""

import os
import shutil

from workbench.models.protocol import ModelError

_ANTHROPIC_CREDENTIALS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE")


def has_anthropic_credential() -> bool:
    return any(os.environ.get(name) for name in _ANTHROPIC_CREDENTIALS)


def find_claude() -> str | None:
    return shutil.which("claude")


def require_claude() -> str:
    program = find_claude()
    if program is None:
        raise ModelError("`claude` is not on the PATH. Install Claude Code, and sign in.")
    return program


def require_openai_key() -> str:
    key = os.environ.get("OPENAI_API_KEY")
    if key:
        return key
    if os.environ.get("OPENAI_BASE_URL"):
        return "none"  # A local server wants no key, and the SDK insists on one.
    raise ModelError("openai is not set up. Set OPENAI_BASE_URL or OPENAI_API_KEY.")
