"""Keep the environment's secrets out of files that get committed."""

import os
import re
from functools import cache

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL|_DSN$", re.I)
_PASSWORD_IN_URL = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
_SHORTEST = 8


@cache
def _secrets() -> list[tuple[str, str]]:
    found = []
    for name, value in os.environ.items():
        parts = value.splitlines() if _SECRET_NAME.search(name) else _PASSWORD_IN_URL.findall(value)
        found += [(part, f"[{name}]") for part in parts if len(part) >= _SHORTEST]
    return sorted(found, key=lambda pair: -len(pair[0]))


def redact(text: str) -> str:
    for secret, label in _secrets():
        text = text.replace(secret, label)
    return text
