"""The tools through which a model reads a snapshot."""

import msgspec
from msgspec import Struct

from workbench.models.protocol import Browsable, Json, Request, Tool, schema_object, schema_text

_PATH = schema_text("A path from the repository's root; empty for the root.")
_LINE = {"type": "integer"}
_BROWSING = [
    Tool("list_files", "List the files in a folder.", schema_object({"path": _PATH})),
    Tool(
        "read_file",
        "Read a file with line numbers, from line `start` to line `end` if given.",
        schema_object({"path": _PATH, "start": _LINE, "end": _LINE}, ("start", "end")),
    ),
    Tool(
        "grep",
        "Find the lines that match a regular expression, in one file or folder if given.",
        schema_object({"pattern": schema_text("A regular expression."), "path": _PATH}, ("path",)),
    ),
]


class _Arguments(Struct):
    path: str | None = None
    pattern: str = ""
    start: int | None = None
    end: int | None = None


def tools_for(request: Request) -> list[Tool]:
    if request.files:
        return [*_BROWSING, request.submit]
    return [request.submit]


def use_tool(files: Browsable | None, name: str, written: Json) -> tuple[str, str]:
    """What to show the person, and what to tell the model."""
    try:
        arguments = msgspec.convert(written, _Arguments, strict=False)
    except msgspec.ValidationError as error:
        return f"calling {name}", f"Bad arguments: {error}"
    path = arguments.path or ""
    if files and name == "list_files":
        return f"listing {path or '.'}", files.list_files(path)
    if files and name == "read_file":
        return f"reading {path}", files.read_file(path, arguments.start or 1, arguments.end or 0)
    if files and name == "grep":
        return f"searching for {arguments.pattern}", files.grep(arguments.pattern, path)
    return f"calling {name}", "There is no such tool."
