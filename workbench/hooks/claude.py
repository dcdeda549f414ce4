"""Claude Code's hook protocol, translated to and from what the hooks themselves deal in."""

import json
import os
import sys
from typing import Any, NamedTuple

from workbench.guards.model import Action
from workbench.hooks.checkout import find_checkout, note_fired

Json = dict[str, Any]


class Event(NamedTuple):
    """How one of our hooks is registered with Claude Code."""

    name: str
    tools: str
    seconds: int


EVENTS = {
    "plan": Event("PermissionRequest", "ExitPlanMode", 4 * 86400),
    "session-start": Event("SessionStart", "", 30),
    "prompt": Event("UserPromptSubmit", "", 30),
    "pre-tool": Event("PreToolUse", "Read|Grep|Edit|MultiEdit|Write|NotebookEdit|Bash|Monitor", 30),
    "post-tool": Event("PostToolUse", "Edit|MultiEdit|Write|Bash|ExitPlanMode", 60),
    "stop": Event("Stop", "", 60),
}
_EDITING_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
# Our wait ends first, because a harness may let a hook that timed out count as no objection.
_LONGEST_WAIT = EVENTS["plan"].seconds - 60


def hook_settings(program: str = "workbench") -> Json:
    """What goes under `hooks`, in the settings and in the plugin alike."""
    settings = {}
    for hook, event in EVENTS.items():
        group: Json = {"matcher": event.tools} if event.tools else {}
        command = f"{program} hook {hook}"
        group["hooks"] = [{"type": "command", "command": command, "timeout": event.seconds}]
        settings[event.name] = [group]
    return settings


def run_hook(hook: str, wait: float | None = None) -> int:
    """Always 0: whatever goes wrong in here, the agent's work goes on, and the person is told."""
    try:
        answer = _answer(hook, _read_payload(), wait)
    except Exception as error:
        from workbench.failures import explain

        answer = _aside(f"the {hook} hook stepped aside: {explain(error).message}")
    if answer:
        print(json.dumps(answer))
    return 0


def _read_payload() -> Json:
    try:
        payload = {**json.loads(sys.stdin.buffer.read())}
    except (ValueError, TypeError) as error:
        from workbench.errors import BadInput

        raise BadInput(f"its input is not a JSON object ({error})") from error
    payload["cwd"] = os.path.realpath(payload.get("cwd") or ".")
    return payload


def _answer(hook: str, payload: Json, wait: float | None) -> Json:
    checkout = find_checkout(payload["cwd"])
    if checkout:
        note_fired(checkout, hook)
    if hook == "pre-tool":
        return _before_tool(payload)
    if checkout is None and hook == "plan":
        return _aside("this is no git repository, so the plan is not opened")
    if checkout is None:
        return {}
    if hook == "plan":
        return _plan(payload, wait)
    if hook == "stop":
        return _stop(payload)
    if hook == "post-tool" and payload.get("tool_name") != "ExitPlanMode":
        return _after_tool(payload)
    return _remind(hook, payload)


def _before_tool(payload: Json) -> Json:
    from workbench.hooks.before_tool import refusal

    action = _action(payload)
    if action is None:
        return {}
    reason, trouble = refusal(action)
    if reason:
        return _specific("PreToolUse", permissionDecision="deny", permissionDecisionReason=reason)
    return _aside(trouble) if trouble else {}


def _after_tool(payload: Json) -> Json:
    action = _action(payload)
    if action and action.kind == "edit":
        from workbench.hooks.after_edit import faults_in

        faults = faults_in(os.path.join(action.cwd, action.subject))
        if faults:
            return _block("\n".join(faults))
    if action and action.kind == "run" and "push" in action.subject:
        from workbench.hooks.push_check import after_command

        warning = after_command(action.subject, action.cwd)
        if warning:
            return _specific("PostToolUse", additionalContext=warning) | _aside(warning)
    return {}


def _remind(hook: str, payload: Json) -> Json:
    from workbench.hooks.reminders import briefing, reminder

    text = reminder(payload["cwd"]) if hook == "prompt" else briefing(payload["cwd"])
    return _specific(EVENTS[hook].name, additionalContext=text) if text else {}


def _stop(payload: Json) -> Json:
    if payload.get("stop_hook_active"):
        return {}
    from workbench.hooks.reminders import unfinished

    owed = unfinished(payload["cwd"], str(payload.get("session_id") or ""))
    if owed is None:
        return {}
    return _block(owed.message) if owed.is_news else _aside(owed.message)


def _plan(payload: Json, wait: float | None) -> Json:
    from workbench.hooks.proposal import Approved, NoSay, propose

    if payload.get("tool_name", "ExitPlanMode") != "ExitPlanMode":
        return {}
    given = payload.get("tool_input") or {}
    origin = given.get("planFilePath") or ""
    name = origin or str(payload.get("session_id"))
    reply = propose(payload["cwd"], name, given.get("plan") or "", origin, wait or _LONGEST_WAIT)
    as_pre_tool = payload.get("hook_event_name") == "PreToolUse"
    if isinstance(reply, NoSay):
        return _aside(reply.why)
    if isinstance(reply, Approved):
        updated = given | {"plan": reply.plan} if reply.plan else given
        if as_pre_tool:
            return _specific("PreToolUse", permissionDecision="allow", updatedInput=updated)
        return _permission(behavior="allow", updatedInput=updated)
    if as_pre_tool:
        return _specific(
            "PreToolUse", permissionDecision="deny", permissionDecisionReason=reply.why
        )
    return _permission(behavior="deny", message=reply.why)


def _action(payload: Json) -> Action | None:
    tool, cwd = payload.get("tool_name"), payload["cwd"]
    given = payload.get("tool_input") or {}
    path = given.get("file_path") or given.get("notebook_path") or given.get("path") or ""
    if tool in ("Bash", "Monitor"):
        return Action("run", given.get("command") or "", cwd)
    if tool == "Grep":
        glob = (given.get("glob") or "").removeprefix("**/")
        file = "" if "*" in glob else glob
        return Action("search", os.path.join(path, file) or ".", cwd)
    if path and tool in _EDITING_TOOLS:
        return Action("edit", path, cwd, lambda text: _rewritten(text, given))
    if path and tool == "Read":
        return Action("read", path, cwd)
    return None


def _rewritten(text: str, given: Json) -> str:
    """What an editing tool makes of a file's text."""
    if "content" in given:
        return str(given["content"])
    for edit in given.get("edits") or [given]:
        old, new = edit.get("old_string", ""), edit.get("new_string", "")
        times = -1 if edit.get("replace_all") else 1
        text = text.replace("\r\n", "\n").replace(old, new, times)
    return text


def _specific(event: str, **fields: object) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _permission(**decision: object) -> Json:
    return _specific("PermissionRequest", decision=decision)


def _block(reason: str) -> Json:
    return {"decision": "block", "reason": reason}


def _aside(message: str) -> Json:
    """For the person, not the model."""
    return {"systemMessage": f"workbench: {message}"}
