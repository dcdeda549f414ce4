"""Claude Code as a reviewer, for people who have a subscription and no key.

It runs in an exported snapshot, with the flags that stop it from loading instructions, memory,
hooks or servers, and from reading outside that folder.
"""

import json
import os
import shutil
import tempfile
from pathlib import Path

from workbench.domain.rounds import Usage
from workbench.models.protocol import Json, ModelError, Request, Session, Unusable
from workbench.process import run_process
from workbench.text import shorten

_ISOLATION = (
    "-p --safe-mode --restricted --strict-mcp-config --disable-slash-commands "
    "--permission-mode dontAsk --no-session-persistence --output-format stream-json --verbose"
).split()
# Without the first, `@path` in a plan attaches that file. The second bounds a failing server.
_ENVIRONMENT = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "3"}
_SECONDS = 3600
_ATTEMPTS = 2


class ClaudeCliBackend:
    def __init__(self, model: str) -> None:
        if (program := shutil.which("claude")) is None:
            raise ModelError("`claude` is not on the PATH. Install Claude Code, and sign in.")
        self.program, self.model = program, model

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
                if not (objection := request.objection(submitted)):
                    return submitted
                task += f"\n\nAn earlier answer was not accepted: {objection}"
        raise Unusable(f"its submission was not usable: {objection}")

    def _run(self, request: Request, prompt: str, folder: Path, session: Session) -> Json:
        argv = [
            *(self.program, *_ISOLATION, "--model", self.model),
            *("--tools", "Read,Grep,Glob" if request.files or request.images else ""),
            *("--system-prompt", request.system),
            *("--json-schema", json.dumps(request.submit.schema)),
            *("--max-turns", str(session.limits.max_turns)),
            *("--max-budget-usd", f"{max(session.budget.cap - session.budget.spent, 0.01):.2f}"),
        ]
        stream = _Stream(session, folder)
        with tempfile.TemporaryFile() as stdin:
            stdin.write(prompt.encode(errors="replace"))
            stdin.seek(0)
            finished = run_process(
                argv,
                folder,
                _SECONDS,
                env=os.environ | _ENVIRONMENT | {"PWD": str(folder)},
                stdin=stdin,
                stop=session.budget.stop,
                on_output=stream.feed,
            )
        if (result := stream.result) is None:
            last = shorten(finished.output.strip().rpartition("\n")[2], 200)
            raise ModelError(f"claude ended without a result: {last}")
        session.charge(_usage(result))
        if result.get("is_error"):
            raise ModelError(f"claude failed: {result.get('result') or result.get('subtype')}")
        # Prose alone is reported as a success too.
        if not isinstance(submitted := result.get("structured_output"), dict):
            raise Unusable("it never submitted")
        return submitted


def _lay_out_images(request: Request, folder: Path) -> list[str]:
    pictures = Path(tempfile.mkdtemp(prefix="pictures-", dir=folder)) if request.images else folder
    for image in request.images:
        (pictures / image.name).write_bytes(image.content)
    return [f"Read the picture {pictures.name}/{image.name}." for image in request.images]


def _usage(result: Json) -> Usage:
    used = result.get("usage") or {}
    kinds = ("input", "output", "cache_creation_input", "cache_read_input")
    fresh, output, written, read = (used.get(f"{kind}_tokens") or 0 for kind in kinds)
    return Usage(fresh, output, written, read, result.get("total_cost_usd") or 0)


class _Stream:
    """Claude Code's events, one JSON object a line, among whatever it writes to stderr."""

    def __init__(self, session: Session, folder: Path) -> None:
        self.session, self.folder = session, folder
        self.result: Json | None = None
        self._unfinished = b""

    def feed(self, chunk: bytes) -> None:
        *lines, self._unfinished = (self._unfinished + chunk).split(b"\n")
        for line in lines:
            try:
                event = {**json.loads(line)}
            except (ValueError, TypeError):
                continue
            if event.get("type") == "result":
                self.result = event
            elif event.get("type") in ("assistant", "user"):
                self.session.prefix_cached()
                content = event["message"]["content"]
                for block in content if isinstance(content, list) else ():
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
            self.session.tell(f"{block['name']} {str(subject).removeprefix(f'{self.folder}/')}")
