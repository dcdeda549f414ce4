"""Claude Code as a reviewer, for people who have a subscription and no key.

It runs in an exported snapshot, with the flags that stop it from loading instructions, memory,
hooks or servers, and from reading outside that folder.
"""

import json
import os
import tempfile
from pathlib import Path

from workbench.domain.rounds import Usage
from workbench.models.environment import require_claude
from workbench.models.protocol import Json, ModelError, Request, Session, Unusable
from workbench.process import run_process
from workbench.text import shorten

_ISOLATION = (
    "-p --safe-mode --restricted --strict-mcp-config --disable-slash-commands "
    "--permission-mode dontAsk --no-session-persistence --output-format stream-json --verbose"
).split()
_ENVIRONMENT = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # Otherwise `@path` in a plan attaches that file.
    "CLAUDE_CODE_MAX_RETRIES": "3",  # Bounds the wait for a failing server.
}
_SECONDS = 3600
_ATTEMPTS = 2


class ClaudeCliBackend:
    def __init__(self, model: str) -> None:
        self.program = require_claude()
        self.model = model

    def ask(self, request: Request, session: Session) -> Json:
        session.transcript += [("system", request.system), ("prompt", request.shared)]
        with tempfile.TemporaryDirectory(prefix="snapshot-") as name:
            folder = Path(name)
            if request.files:
                request.files.export(folder)
            task = "\n".join([request.task, *_lay_out_images(request, folder)])
            for _ in range(_ATTEMPTS):
                session.budget.check()
                session.transcript.append(("task", task))
                submitted = self._run(request, f"{request.shared}\n\n{task}", folder, session)
                objection = request.objection(submitted)
                if not objection:
                    return submitted
                task += f"\n\nAn earlier answer was not accepted: {objection}"
        raise Unusable(f"its submission was not usable: {objection}")

    def _run(self, request: Request, prompt: str, folder: Path, session: Session) -> Json:
        stream = _Stream(session, folder)
        with tempfile.TemporaryFile() as stdin:
            stdin.write(prompt.encode(errors="replace"))
            stdin.seek(0)
            finished = run_process(
                self._argv(request, session),
                folder,
                _SECONDS,
                env=os.environ | _ENVIRONMENT | {"PWD": str(folder)},
                stdin=stdin,
                stop=session.budget.stop,
                on_output=stream.feed,
            )
        result = stream.result
        if result is None:
            last = shorten(finished.output.strip().rpartition("\n")[2], 200)
            raise ModelError(f"claude ended without a result: {last}")
        session.charge(_usage(result))
        if result.get("is_error"):
            raise ModelError(f"claude failed: {result.get('result') or result.get('subtype')}")
        # Prose alone is reported as a success too.
        submitted = result.get("structured_output")
        if not isinstance(submitted, dict):
            raise Unusable("it never submitted")
        return submitted

    def _argv(self, request: Request, session: Session) -> list[str]:
        tools = "Read,Grep,Glob" if request.files or request.images else ""
        dollars_left = max(session.budget.cap - session.budget.spent, 0.01)
        argv = [self.program, *_ISOLATION]
        argv += ["--model", self.model]
        argv += ["--tools", tools]
        argv += ["--system-prompt", request.system]
        argv += ["--json-schema", json.dumps(request.submit.schema)]
        argv += ["--max-turns", str(session.limits.max_turns)]
        argv += ["--max-budget-usd", f"{dollars_left:.2f}"]
        return argv


def _lay_out_images(request: Request, folder: Path) -> list[str]:
    """Save the images in the folder. Returns the lines that tell the model to read them."""
    if not request.images:
        return []
    pictures = Path(tempfile.mkdtemp(prefix="pictures-", dir=folder))
    for image in request.images:
        (pictures / image.name).write_bytes(image.content)
    return [f"Read the picture {pictures.name}/{image.name}." for image in request.images]


def _usage(result: Json) -> Usage:
    used = result.get("usage") or {}
    return Usage(
        input=used.get("input_tokens") or 0,
        output=used.get("output_tokens") or 0,
        cache_write=used.get("cache_creation_input_tokens") or 0,
        cache_read=used.get("cache_read_input_tokens") or 0,
        dollars=result.get("total_cost_usd") or 0,
    )


class _Stream:
    """Claude Code's events, one JSON object a line, among whatever it writes to stderr."""

    def __init__(self, session: Session, folder: Path) -> None:
        self.session = session
        self.folder = folder
        self.result: Json | None = None
        self._unfinished = b""

    def feed(self, chunk: bytes) -> None:
        *lines, self._unfinished = (self._unfinished + chunk).split(b"\n")
        for line in lines:
            try:
                event = json.loads(line)
            except ValueError:
                continue
            if not isinstance(event, dict):
                continue
            if event.get("type") == "result":
                self.result = event
            elif event.get("type") in ("assistant", "user"):
                self.session.prefix_cached()
                content = event["message"]["content"]
                if isinstance(content, list):
                    for block in content:
                        self._follow(block)

    def _follow(self, block: Json) -> None:
        transcript = self.session.transcript
        if block["type"] == "text":
            transcript.append(("model", block["text"]))
        elif block["type"] == "tool_result":
            transcript.append(("result", str(block.get("content"))))
        elif block["type"] == "tool_use":
            transcript.append((f"call {block['name']}", json.dumps(block["input"], indent=1)))
            subject = block["input"].get("file_path") or block["input"].get("pattern") or ""
            subject = str(subject).removeprefix(f"{self.folder}/")
            self.session.tell(f"{block['name']} {subject}")
