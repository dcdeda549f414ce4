"""What every back end does: take a prompt, a snapshot and a schema, and return a submission."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import msgspec
from msgspec import Struct

from workbench.domain.rounds import Usage
from workbench.errors import Incomplete
from workbench.store.config import UserConfig

Json = dict[str, Any]


class ModelError(Incomplete):
    """No answer came."""


class Unusable(ModelError):
    """The model was reached, and what it said is no answer. Asking again is not a remedy."""


class Browsable(Protocol):
    """The only files that a model can reach."""

    def list_files(self, path: str) -> str: ...
    def read_file(self, path: str, start: int, end: int) -> str: ...
    def grep(self, pattern: str, path: str) -> str: ...
    def export(self, folder: Path) -> None: ...


class Tool(Struct):
    name: str
    description: str
    schema: Json


class Image(Struct):
    name: str
    media_type: str
    content: bytes


class Request(Struct, kw_only=True):
    system: str
    shared: str
    """The part of the prompt that is the same for every reviewer, and so can be cached."""
    task: str
    submit: Tool
    objection: Callable[[Json], str]
    """What is wrong with a submission, or nothing."""
    files: Browsable | None = None
    images: list[Image] = []


class Budget:
    """One spending cap for all the conversations of a round."""

    def __init__(self, dollars: float) -> None:
        self.cap = dollars
        self.spent = 0.0
        self.stop = threading.Event()
        self._lock = threading.Lock()

    def spend(self, dollars: float) -> None:
        with self._lock:
            self.spent += dollars

    def check(self) -> None:
        if self.stop.is_set():
            raise ModelError("cancelled")
        if self.spent >= self.cap:
            raise ModelError(f"the ${self.cap:g} spending cap is reached; raise it with --max-cost")


class Session:
    """One conversation's limits, and its record."""

    def __init__(
        self,
        budget: Budget,
        limits: UserConfig,
        on_activity: Callable[[str], None] = lambda _: None,
        on_prefix_cached: Callable[[], None] = lambda: None,
    ) -> None:
        self.budget = budget
        self.limits = limits
        self.tell = on_activity
        self.prefix_cached = on_prefix_cached
        self.usage = Usage()
        self.transcript: list[tuple[str, str]] = []

    def charge(self, usage: Usage) -> None:
        self.usage += usage
        self.budget.spend(usage.dollars)


class Backend(Protocol):
    def ask(self, request: Request, session: Session) -> Json:
        """A submission that `request.objection` accepts. Raises ModelError otherwise."""


def misfit(submitted: Json, shape: type) -> str:
    """The objection to a submission that has only its shape to get right."""
    try:
        msgspec.convert(submitted, shape)
    except msgspec.ValidationError as error:
        return f"{error}."
    return ""


def schema_object(properties: Json, optional: tuple[str, ...] = ()) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in optional],
        "additionalProperties": False,
    }


def schema_text(description: str) -> Json:
    return {"type": "string", "description": description}
