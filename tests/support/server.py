"""A loopback server that speaks the Messages API and Chat Completions, from a script."""

import hashlib
import json
import os
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    calls: list = field(default_factory=list)
    """Pairs of a tool's name and its input."""
    text: str = ""
    stop: str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    fault: str = ""
    """`cut` ends the stream early; `error` sends an error event inside it."""
    seconds: float = 0


class Seen(dict):
    """One request's body."""

    @property
    def tools(self):
        functions = [tool.get("function", tool) for tool in self.get("tools", [])]
        return {f["name"]: f.get("input_schema") or f.get("parameters") for f in functions}

    @property
    def turn(self):
        return sum(message["role"] == "assistant" for message in self["messages"])

    @property
    def text(self):
        return json.dumps(self, ensure_ascii=False)

    @property
    def results(self):
        """What the tools returned in the latest turn."""
        return [block["content"] for block in self["messages"][-1]["content"] if "content" in block]


def submit(seen, *findings, **more):
    name = next(name for name in ("submit_review", "StructuredOutput") if name in seen.tools)
    lenses = seen.tools[name]["properties"]["probes"]["items"]["properties"]["lens"]["enum"]
    defaults = {
        "lens": lenses[0],
        "severity": "critical",
        "path": "app.py",
        "line": 1,
        "fix": "Mend",
    }
    probes = [{"lens": lens, "probe": "Read it all."} for lens in lenses]
    review = {"findings": [defaults | each for each in findings], "probes": probes} | more
    return Reply([(name, review)])


class Server:
    def __init__(self):
        self.script = submit
        self.requests = []
        self.first_token_seconds = lambda uncached_tokens: 0
        self._cached = set()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def environment(self):
        return {
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": "dummy-key-for-loopback",
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "NO_PROXY": "127.0.0.1",
        }

    @property
    def everything(self):
        return "\n".join(seen.text for seen in self.requests)

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def read_prompt(self, seen):
        """The documented cache: prefixes end at breakpoints, and are readable only once the
        response that wrote them has started. Four characters are a token."""
        blocks = [*seen.get("tools", []), seen.get("system", "")]
        for message in seen["messages"]:
            content = message["content"]
            blocks += content if isinstance(content, list) else [content]
        running, total, read, written, keys = hashlib.sha256(seen["model"].encode()), 0, 0, 0, []
        for block in blocks:
            marked = isinstance(block, dict) and "cache_control" in block
            encoded = json.dumps(block).encode()
            running.update(encoded)
            total += len(encoded) // 4
            if running.hexdigest() in self._cached:
                read = total
            if total >= 512 and (marked or (block is blocks[-1] and "cache_control" in seen)):
                written = total
                keys.append(running.hexdigest())
        time.sleep(self.first_token_seconds(total - read))
        self._cached.update(keys)
        return {
            "input_tokens": total - max(read, written),
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": max(written - read, 0),
            "output_tokens": 1,
        }


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        owner = self.server.owner
        seen = Seen(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        owner.requests.append(seen)
        reply = owner.script(seen)
        self.send_response(reply.status)
        kind = "text/event-stream" if reply.status == 200 else "application/json"
        for name, value in (reply.headers | {"content-type": kind}).items():
            self.send_header(name, value)
        self.end_headers()
        try:
            if reply.status != 200:
                self.wfile.write(json.dumps(_error("scripted failure")).encode())
            elif "/chat/completions" in self.path:
                self._chat(reply)
            else:
                self._messages(reply, seen, owner.read_prompt(seen))
        except ConnectionError:
            pass  # The client was cancelled.

    def _event(self, kind, **fields):
        self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind} | fields)}\n\n".encode())

    def _messages(self, reply, seen, usage):
        message = {"id": "msg", "type": "message", "role": "assistant", "model": seen["model"]}
        self._event("message_start", message=message | {"content": [], "usage": usage})
        time.sleep(reply.seconds)
        blocks = [
            ({"type": "thinking", "thinking": ""}, {"type": "signature_delta", "signature": "sig"})
        ]
        if reply.text:
            blocks.append(
                ({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text})
            )
        for name, arguments in reply.calls:
            start = {"type": "tool_use", "id": f"t{os.urandom(6).hex()}", "name": name, "input": {}}
            blocks.append(
                (start, {"type": "input_json_delta", "partial_json": json.dumps(arguments)})
            )
        for index, (start, delta) in enumerate(blocks):
            self._event("content_block_start", index=index, content_block=start)
            self._event("content_block_delta", index=index, delta=delta)
            self._event("content_block_stop", index=index)
        if reply.fault == "error":
            self._event("error", error=_error("overloaded")["error"])
        elif not reply.fault:
            stop = reply.stop or ("tool_use" if reply.calls else "end_turn")
            self._event("message_delta", delta={"stop_reason": stop}, usage={"output_tokens": 50})
            self._event("message_stop")

    def _chat(self, reply):
        def chunk(delta, finish=None, **more):
            choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
            self.wfile.write(f"data: {json.dumps({'choices': choices} | more)}\n\n".encode())

        chunk({"content": reply.text})
        for index, (name, arguments) in enumerate(reply.calls):
            text = json.dumps(arguments)
            function = {"name": name, "arguments": text[:5]}
            chunk({"tool_calls": [{"index": index, "id": f"t{index}", "function": function}]})
            chunk({"tool_calls": [{"index": index, "function": {"arguments": text[5:]}}]})
        if not reply.fault:
            finish = {"max_tokens": "length", "refusal": "content_filter"}.get(reply.stop, "stop")
            chunk({}, finish, usage={"prompt_tokens": 100, "completion_tokens": 50})
            self.wfile.write(b"data: [DONE]\n\n")


def _error(message):
    return {"type": "error", "error": {"type": "api_error", "message": message}}
