"""The tool loop that the API back ends share. It only ever appends to the history."""

import json
from typing import Literal, Protocol

from msgspec import Struct

from workbench.models.protocol import Json, ModelError, Request, Session, Unusable
from workbench.models.tools import use_tool

_RETRIES = 3
_FIRST_WAIT, _LONGEST_WAIT = 0.5, 60
_SECOND_CHANCES = 3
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
    cause = f"HTTP {status}: {message}" if status != 200 else f"the stream failed: {message}"
    if status in (401, 403):
        return ModelError(f"{cause}. Check the API key.")
    if status in (200, 408, 409, 429) or status >= 500:
        return Transient(cause, float(retry_after) if retry_after and retry_after.isdigit() else 0)
    return ModelError(cause)


def converse(chat: Chat, request: Request, session: Session) -> Json:
    session.transcript += [("system", request.system), ("prompt", request.shared)]
    session.transcript.append(("task", request.task))
    submit, setbacks = request.submit.name, 0
    for turns_left in reversed(range(session.limits.max_turns)):
        reply = _send(chat, session)
        session.transcript.append(("model", reply.text))
        results, setback, remark = [], "", ""
        submissions = [call for call in reply.calls if call.name == submit]
        for number, call in enumerate(reply.calls):
            session.transcript.append((f"call {call.name}", json.dumps(call.arguments, indent=1)))
            if call.name == submit:
                several = "Submit everything in one call." if len(submissions) > 1 else ""
                if not (objection := several or request.objection(call.arguments)):
                    return call.arguments
                setback = f"its submission was not usable: {objection}"
                result = f"Not accepted: {objection} Submit all of it again."
            elif number >= _MOST_CALLS_PER_TURN:
                result = "Too many calls in one turn. Ask again."
            else:
                activity, result = use_tool(request.files, call.name, call.arguments)
                session.tell(activity)
            results.append((call, result))
            session.transcript.append(("result", result))
        if reply.stop == "cut":
            setback = "its reply was cut off at the output limit"
            remark = f"Your reply was too long, and was lost. Be briefer, and call {submit}."
        elif not reply.calls:
            setback, remark = "it never submitted", f"Only a call to {submit} counts. Call it now."
        elif turns_left <= 2:
            remark = f"You have no time to read more. Call {submit} now."
        if setback and (setbacks := setbacks + 1) >= _SECOND_CHANCES:
            raise Unusable(setback)
        if remark:
            session.transcript.append(("workbench", remark))
        chat.answer(results, remark)
    raise Unusable(f"it did not submit within {session.limits.max_turns} turns")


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
