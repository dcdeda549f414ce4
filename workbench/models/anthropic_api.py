"""The Messages API, directly or through Bedrock or Vertex."""

import base64
from typing import Any

import anthropic
import httpx2
from anthropic.types import Message

from workbench.models.conversation import Call, Reply, Transient, converse, http_failure
from workbench.models.prices import Price
from workbench.models.protocol import Json, ModelError, Request, Session, Unusable
from workbench.models.tools import tools_for

_CLIENTS: dict[str, Any] = {
    "anthropic": anthropic.Anthropic,
    "bedrock": anthropic.AnthropicBedrock,
    "vertex": anthropic.AnthropicVertex,
}
_CACHE = {"type": "ephemeral"}


class AnthropicBackend:
    def __init__(self, provider: str, model: str, price: Price) -> None:
        self.provider = provider
        self.model = model
        self.price = price
        try:
            # The SDK's retries skip errors inside a stream, and obey any Retry-After.
            self.client = _CLIENTS[provider](max_retries=0)
        except (ValueError, anthropic.AnthropicError) as error:
            raise ModelError(f"{provider} is not set up: {error}") from error

    def ask(self, request: Request, session: Session) -> Json:
        return converse(_Chat(self, request, session), request, session)


class _Chat:
    def __init__(self, backend: AnthropicBackend, request: Request, session: Session) -> None:
        self.backend = backend
        self.session = session
        self.messages: list[Json] = [{"role": "user", "content": _opening(request)}]
        self.options: Json = {
            "model": backend.model,
            "max_tokens": session.limits.max_output_tokens,
            "system": request.system,
            "tools": [
                {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
                for tool in tools_for(request)
            ],
        }

    def send(self) -> Reply:
        message = self._stream()
        if message.stop_reason == "refusal":
            category = getattr(message.stop_details, "category", None)
            if category:
                raise Unusable(f"the model refused ({category})")
            raise Unusable("the model refused")
        if message.stop_reason == "model_context_window_exceeded":
            raise ModelError("the model's context is full; lower part_size in your configuration")
        if message.stop_reason in ("max_tokens", "schema_enforcement_failed"):
            return Reply("cut")
        if message.content:
            self.messages.append({"role": "assistant", "content": message.content})
        reply = Reply("done")
        for block in message.content:
            if block.type == "text":
                reply.text += block.text
            elif block.type == "tool_use":
                reply.calls.append(Call(block.id, block.name, dict(block.input)))
        return reply

    def answer(self, results: list[tuple[Call, str]], remark: str) -> None:
        content: list[Json] = [
            {"type": "tool_result", "tool_use_id": call.id, "content": result}
            for call, result in results
        ]
        if remark:
            content.append({"type": "text", "text": remark})
        self.messages.append({"role": "user", "content": content})

    def _stream(self) -> Message:
        options = dict(self.options)
        # Once a conversation has a history, cache that too. Bedrock rejects this form.
        if len(self.messages) > 1 and self.backend.provider != "bedrock":
            options["cache_control"] = _CACHE
        message = None
        finished = False
        try:
            with self.backend.client.messages.stream(messages=self.messages, **options) as stream:
                for event in stream:
                    message = stream.current_message_snapshot
                    finished = event.type == "message_stop"
                    self._follow(event)
        except anthropic.APIStatusError as error:
            wait = error.response.headers.get("retry-after")
            raise http_failure(error.status_code, _server_message(error), wait) from error
        except (anthropic.APIConnectionError, httpx2.TransportError) as error:
            raise Transient(f"the connection failed ({error.__cause__ or error})") from error
        except ValueError as error:
            raise Transient(f"the reply was not readable ({error})") from error
        except (TypeError, ImportError, RuntimeError, anthropic.AnthropicError) as error:
            # This is how the SDK reports missing credentials and missing cloud extras.
            raise ModelError(f"{self.backend.provider} is not set up: {error}") from error
        finally:
            if message is not None:
                self._charge(message)
        if message is None or not finished or message.stop_reason is None:
            raise Transient("the stream ended early")
        assert isinstance(message, Message)
        return message

    def _follow(self, event: Any) -> None:
        if self.session.budget.stop.is_set():
            raise ModelError("cancelled")
        if event.type == "message_start":
            self.session.prefix_cached()
        elif event.type == "content_block_start" and event.content_block.type != "tool_use":
            self.session.tell("thinking")

    def _charge(self, message: Message) -> None:
        used = message.usage
        usage = self.backend.price.bill(
            used.input_tokens,
            used.output_tokens,
            cache_write=used.cache_creation_input_tokens or 0,
            cache_read=used.cache_read_input_tokens or 0,
        )
        self.session.charge(usage)


def _opening(request: Request) -> list[Json]:
    """All but the task is the same for every reviewer, and is cached."""
    content: list[Json] = []
    for image in request.images:
        data = base64.b64encode(image.content).decode()
        source = {"type": "base64", "media_type": image.media_type, "data": data}
        content.append({"type": "text", "text": image.name})
        content.append({"type": "image", "source": source})
    content.append({"type": "text", "text": request.shared, "cache_control": _CACHE})
    content.append({"type": "text", "text": request.task})
    return content


def _server_message(error: anthropic.APIStatusError) -> str:
    if isinstance(error.body, dict):
        details = error.body.get("error")
        if isinstance(details, dict):
            return str(details.get("message"))
    return error.message
