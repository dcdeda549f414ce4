"""Keep the environment's secrets out of files that get committed."""

import os
import re
from functools import cache

from msgspec.structs import replace

from workbench.store.events import AnyEvent, Noted

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL|_DSN$", re.I)
_PASSWORD_IN_URL = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
_CREDENTIAL_FILE = re.compile(
    r"(?:^|/)(?:\.env(?:rc)?(?:[.-](?!example$|sample$|template$|dist$)[^/]*)?|[^/]+\.env"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)|\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)"
    r"|credentials(?:\.json)?|[^/]+\.(?:pem|key|p12|pfx|jks|keystore|tfstate))$"
)
_SHORTEST = 8
_FREE_TEXT = ("text", "quote", "suggestion", "reason", "note", "instead")


@cache
def _secrets() -> list[tuple[str, str]]:
    """Each with its label, longest first, so that one which holds another is replaced whole."""
    found = []
    for name, value in os.environ.items():
        parts = value.splitlines() if _SECRET_NAME.search(name) else _PASSWORD_IN_URL.findall(value)
        found += [(part, f"[{name}]") for part in parts if len(part) >= _SHORTEST]
    return sorted(found, key=lambda pair: -len(pair[0]))


def is_credential_file(path: str) -> bool:
    return _CREDENTIAL_FILE.search(path) is not None


def redact(text: str) -> str:
    for secret, label in _secrets():
        text = text.replace(secret, label)
    return text


def redact_event(event: AnyEvent) -> AnyEvent:
    """What a person typed or selected. Outputs and findings are redacted where they are made."""
    changes: dict[str, object] = {}
    for field in _FREE_TEXT:
        value = getattr(event, field, None)
        if isinstance(value, str):
            changes[field] = redact(value)
    if isinstance(event, Noted):
        changes["context"] = tuple(map(redact, event.context))
    return replace(event, **changes)
