"""The tool loop that the API back ends share. It only ever appends to the history."""

import json
from typing import Literal, Protocol

from msgspec import Struct

from workbench.models.protocol import Json, ModelError, Request, Session, Unusable
from workbench.models.tools import use_tool

_RETRIES = 3
_FIRST_WAIT = 0.5
_LONGEST_WAIT = 60
_MOST_SETBACKS = 3
_TURNS_LEFT_AT_WARNING = 2
_MOST_CALLS_PER_TURN = 20


class Call(Struct):
    id: str
    name: str
    arguments: Json


class Reply(Struct):
    stop: Literal["done", "cut"]
    """`cut`: the reply is unusable, and was left out of the history."""
    text: str = ""
    calls: list[Call] = []


class Transient(Exception):
    """A failure that the same request may not meet again."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class Chat(Protocol):
    def send(self) -> Reply:
        """Ask for the next turn. Raises Transient or ModelError."""

    def answer(self, results: list[tuple[Call, str]], remark: str) -> None:
        """Add the tools' results and our own remark as the next user turn."""


def http_failure(status: int, message: str, retry_after: str | None) -> Exception:
    """An error inside a stream arrives with status 200."""
    where = "the stream failed" if status == 200 else f"HTTP {status}"
    cause = f"{where}: {message}"
    if status in (401, 403):
        return ModelError(f"{cause}. Check the API key.")
    if status in (200, 408, 409, 429) or status >= 500:
        if retry_after and retry_after.isdigit():
            return Transient(cause, float(retry_after))
        return Transient(cause)
    return ModelError(cause)


class _Response(Struct):
    """What we make of one reply."""

    accepted: Json | None = None
    results: list[tuple[Call, str]] = []
    remark: str = ""
    setback: str | None = None
    """How the model failed in this turn, if it did."""


def converse(chat: Chat, request: Request, session: Session) -> Json:
    session.transcript += [("system", request.system), ("prompt", request.shared)]
    session.transcript.append(("task", request.task))
    setbacks = 0
    for turns_left in reversed(range(session.limits.max_turns)):
        reply = _send(chat, session)
        session.transcript.append(("model", reply.text))
        response = _answer_calls(reply.calls, request, session)
        if response.accepted is not None:
            return response.accepted
        _urge_to_submit(response, reply, request.submit.name, turns_left)
        if response.setback:
            setbacks += 1
            if setbacks >= _MOST_SETBACKS:
                raise Unusable(response.setback)
        if response.remark:
            session.transcript.append(("workbench", response.remark))
        chat.answer(response.results, response.remark)
    raise Unusable(f"it did not submit within {session.limits.max_turns} turns")


def _answer_calls(calls: list[Call], request: Request, session: Session) -> _Response:
    response = _Response()
    submissions = [call for call in calls if call.name == request.submit.name]
    for number, call in enumerate(calls):
        session.transcript.append((f"call {call.name}", json.dumps(call.arguments, indent=1)))
        if call.name == request.submit.name:
            if len(submissions) > 1:
                objection = "Submit everything in one call."
            else:
                objection = request.objection(call.arguments)
            if not objection:
                return _Response(accepted=call.arguments)
            response.setback = f"its submission was not usable: {objection}"
            result = f"Not accepted: {objection} Submit all of it again."
        elif number >= _MOST_CALLS_PER_TURN:
            result = "Too many calls in one turn. Ask again."
        else:
            activity, result = use_tool(request.files, call.name, call.arguments)
            session.tell(activity)
        response.results.append((call, result))
        session.transcript.append(("result", result))
    return response


def _urge_to_submit(response: _Response, reply: Reply, submit: str, turns_left: int) -> None:
    if reply.stop == "cut":
        response.setback = "its reply was cut off at the output limit"
        response.remark = f"Your reply was too long, and was lost. Be briefer, and call {submit}."
    elif not reply.calls:
        response.setback = "it never submitted"
        response.remark = f"Only a call to {submit} counts. Call it now."
    elif turns_left <= _TURNS_LEFT_AT_WARNING:
        response.remark = f"You have no time to read more. Call {submit} now."


def _send(chat: Chat, session: Session) -> Reply:
    attempt = 0
    while True:
        session.budget.check()
        try:
            return chat.send()
        except Transient as failure:
            if failure.wait > _LONGEST_WAIT:
                raise ModelError(f"{failure}; the server asks for {failure.wait:g} s") from failure
            if attempt == _RETRIES:
                raise ModelError(f"{failure} ({attempt + 1} tries)") from failure
            session.tell(f"retrying after {failure}")
            session.budget.stop.wait(max(failure.wait, _FIRST_WAIT * 2**attempt))
            attempt += 1
