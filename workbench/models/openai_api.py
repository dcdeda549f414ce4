"""Chat Completions, as compatible servers speak it."""

import base64
import json
from typing import Any

import httpx2
import openai

from workbench.models.conversation import Call, Reply, Transient, converse, http_failure
from workbench.models.environment import require_openai_key
from workbench.models.prices import Price
from workbench.models.protocol import Json, ModelError, Request, Session, Tool, Unusable
from workbench.models.tools import tools_for


class OpenAIBackend:
    def __init__(self, model: str, price: Price) -> None:
        self.model = model
        self.price = price
        self.client: Any = openai.OpenAI(api_key=require_openai_key(), max_retries=0)

    def ask(self, request: Request, session: Session) -> Json:
        return converse(_Chat(self, request, session), request, session)


class _Turn:
    """One reply, put together from its chunks."""

    def __init__(self) -> None:
        self.text = ""
        self.refusal = ""
        self.finish = ""
        self.calls: dict[int, Json] = {}

    def add(self, choice: Any) -> None:
        self.finish = choice.finish_reason or self.finish
        self.text += choice.delta.content or ""
        self.refusal += choice.delta.refusal or ""
        for piece in choice.delta.tool_calls or ():
            empty = {"id": piece.id, "type": "function", "function": {"name": "", "arguments": ""}}
            function = self.calls.setdefault(piece.index, empty)["function"]
            if piece.function:
                function["name"] += piece.function.name or ""
                function["arguments"] += piece.function.arguments or ""


class _Chat:
    def __init__(self, backend: OpenAIBackend, request: Request, session: Session) -> None:
        self.backend = backend
        self.session = session
        self.messages: list[Json] = [
            {"role": "system", "content": request.system},
            {"role": "user", "content": _opening(request)},
        ]
        self.tools = [_as_function(tool) for tool in tools_for(request)]

    def send(self) -> Reply:
        turn = self._stream()
        if turn.refusal or turn.finish == "content_filter":
            raise Unusable("the model refused")
        if turn.finish == "length":
            return Reply("cut")
        written_calls = list(turn.calls.values())
        calls = [_read_call(written) for written in written_calls]
        message: Json = {"role": "assistant", "content": turn.text}
        if written_calls:
            message["tool_calls"] = written_calls
        self.messages.append(message)
        return Reply("done", turn.text, calls)

    def answer(self, results: list[tuple[Call, str]], remark: str) -> None:
        self.messages += [
            {"role": "tool", "tool_call_id": call.id, "content": result} for call, result in results
        ]
        if remark:
            self.messages.append({"role": "user", "content": remark})

    def _stream(self) -> _Turn:
        turn = _Turn()
        usage = None
        try:
            with self.backend.client.chat.completions.create(
                model=self.backend.model,
                messages=self.messages,
                tools=self.tools,
                max_completion_tokens=self.session.limits.max_output_tokens,
                stream=True,
                stream_options={"include_usage": True},
            ) as stream:
                for chunk in stream:
                    if self.session.budget.stop.is_set():
                        raise ModelError("cancelled")
                    self.session.prefix_cached()
                    usage = chunk.usage or usage
                    for choice in chunk.choices or ():
                        turn.add(choice)
        except openai.APIStatusError as error:
            wait = error.response.headers.get("retry-after")
            raise http_failure(error.status_code, error.message, wait) from error
        except (openai.APIError, httpx2.TransportError, ValueError) as error:
            raise Transient(f"the connection failed ({error.__cause__ or error})") from error
        if usage:
            self._charge(usage)
        if not turn.finish:
            raise Transient("the stream ended early")
        return turn

    def _charge(self, used: Any) -> None:
        cached = getattr(used.prompt_tokens_details, "cached_tokens", 0) or 0
        fresh = used.prompt_tokens - cached
        usage = self.backend.price.bill(fresh, used.completion_tokens, cache_read=cached)
        self.session.charge(usage)


def _opening(request: Request) -> list[Json] | str:
    words = f"{request.shared}\n\n{request.task}"
    if not request.images:
        return words
    content: list[Json] = []
    for image in request.images:
        url = f"data:{image.media_type};base64,{base64.b64encode(image.content).decode()}"
        content.append({"type": "text", "text": image.name})
        content.append({"type": "image_url", "image_url": {"url": url}})
    content.append({"type": "text", "text": words})
    return content


def _as_function(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return {"type": "function", "function": function}


def _read_call(written: Json) -> Call:
    function = written["function"]
    try:
        arguments = json.loads(function["arguments"])
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        raise Transient("a tool call was not a JSON object")
    return Call(written["id"], function["name"], arguments)
