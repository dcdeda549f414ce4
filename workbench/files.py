"""Reading what users wrote, and writing without ever leaving half a file."""

import os
import re
from pathlib import Path
from typing import TypeVar

import msgspec

from workbench.errors import BadInput

T = TypeVar("T")

MAX_TEXT_BYTES = 10_000_000
UNFINISHED = ".workbench-tmp"
"""The suffix of what a crash leaves of a file that was being written."""
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.S | re.M)


def read_text(path: Path, name: str, limit: int = MAX_TEXT_BYTES) -> str:
    """The file exactly as saved, line endings included. `name` is how errors refer to it."""
    try:
        if path.stat().st_size > limit:
            raise BadInput(f"{name}: larger than {limit // 10**6} MB. Split the file.")
        return path.read_bytes().decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{name}:{line}: not UTF-8. Save the file as UTF-8.") from error
    except OSError as error:
        raise BadInput(f"{name}: {error.strerror}. Check the path.") from error


def write_atomically(path: Path, content: bytes) -> None:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(4).hex()}{UNFINISHED}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def split_front_matter(text: str) -> tuple[str | None, int]:
    """The YAML, padded so that its line numbers are the file's, and where the body starts."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return None, 0
    padding = "\n" * text.count("\n", 0, match.start(1))
    return padding + match[1], match.end()


def parse_yaml(text: str, shape: type[T], name: str) -> T:
    import yaml

    try:
        loaded = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        if loaded is None:
            loaded = {}
        elif isinstance(loaded, dict):
            # A key with no value takes its default.
            loaded = {key: value for key, value in loaded.items() if value is not None}
        return msgspec.convert(loaded, shape, strict=False)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(
            f"{name}:{line}: not valid YAML: {error.problem}. "
            "Check the indentation, and quote values that start with * or hold a colon."
        ) from error
    except (yaml.YAMLError, ValueError, msgspec.ValidationError) as error:
        raise BadInput(f"{name}: {error}. Correct that setting.") from error
