"""Chat Completions, as compatible servers speak it."""

import base64
import json
import os
from typing import Any

import httpx2
import openai

from workbench.models.conversation import Call, Reply, Transient, converse, http_failure
from workbench.models.prices import Price
from workbench.models.protocol import Json, ModelError, Request, Session, Unusable
from workbench.models.tools import tools_for


class OpenAIBackend:
    def __init__(self, model: str, price: Price) -> None:
        self.model, self.price = model, price
        key = os.environ.get("OPENAI_API_KEY")
        if not (key or os.environ.get("OPENAI_BASE_URL")):
            raise ModelError("openai is not set up. Set OPENAI_BASE_URL or OPENAI_API_KEY.")
        # A local server wants no key, and the SDK insists on one.
        self.client: Any = openai.OpenAI(api_key=key or "none", max_retries=0)

    def ask(self, request: Request, session: Session) -> Json:
        return converse(_Chat(self, request, session), request, session)


class _Turn:
    """One reply, put together from its chunks."""

    def __init__(self) -> None:
        self.text = self.refusal = self.finish = ""
        self.calls: dict[int, Json] = {}

    def add(self, choice: Any) -> None:
        self.finish = choice.finish_reason or self.finish
        self.text += choice.delta.content or ""
        self.refusal += choice.delta.refusal or ""
        for piece in choice.delta.tool_calls or ():
            empty = {"id": piece.id, "type": "function", "function": {"name": "", "arguments": ""}}
            function = self.calls.setdefault(piece.index, empty)["function"]
            for key in function if piece.function else ():
                function[key] += getattr(piece.function, key) or ""


class _Chat:
    def __init__(self, backend: OpenAIBackend, request: Request, session: Session) -> None:
        self.backend, self.session = backend, session
        opening: list[Json] = []
        for image in request.images:
            url = f"data:{image.media_type};base64,{base64.b64encode(image.content).decode()}"
            opening.append({"type": "text", "text": image.name})
            opening.append({"type": "image_url", "image_url": {"url": url}})
        words = f"{request.shared}\n\n{request.task}"
        content = [*opening, {"type": "text", "text": words}] if opening else words
        self.messages: list[Json] = [
            {"role": "system", "content": request.system},
            {"role": "user", "content": content},
        ]
        self.tools = [
            {
                "type": "function",
                "function": {"name": t.name, "description": t.description, "parameters": t.schema},
            }
            for t in tools_for(request)
        ]

    def send(self) -> Reply:
        turn = self._stream()
        if turn.refusal or turn.finish == "content_filter":
            raise Unusable("the model refused")
        if turn.finish == "length":
            return Reply("cut")
        calls = list(turn.calls.values())
        try:
            read = [
                Call(c["id"], c["function"]["name"], {**json.loads(c["function"]["arguments"])})
                for c in calls
            ]
        except (ValueError, TypeError) as error:
            raise Transient("a tool call was not a JSON object") from error
        said = {"role": "assistant", "content": turn.text}
        self.messages.append(said | ({"tool_calls": calls} if calls else {}))
        return Reply("done", turn.text, read)

    def answer(self, results: list[tuple[Call, str]], remark: str) -> None:
        self.messages += [
            {"role": "tool", "tool_call_id": call.id, "content": result} for call, result in results
        ]
        if remark:
            self.messages.append({"role": "user", "content": remark})

    def _stream(self) -> _Turn:
        turn, usage = _Turn(), None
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
            cached = getattr(usage.prompt_tokens_details, "cached_tokens", 0) or 0
            fresh = usage.prompt_tokens - cached
            self.session.charge(self.backend.price.bill(fresh, usage.completion_tokens, 0, cached))
        if not turn.finish:
            raise Transient("the stream ended early")
        return turn
