"""Claude Code's hook protocol, translated to and from what the hooks themselves deal in."""

import json
import os
import sys
from collections.abc import Callable
from typing import Any

from workbench.guards.builtin import Action
from workbench.hooks.checkout import find_checkout, note_fired

Json = dict[str, Any]

# For each of our hooks: Claude Code's event, the tools that it is for, and its time limit.
EVENTS = {
    "plan": ("PermissionRequest", "ExitPlanMode", 4 * 86400),
    "session-start": ("SessionStart", "", 30),
    "prompt": ("UserPromptSubmit", "", 30),
    "pre-tool": ("PreToolUse", "Read|Grep|Edit|MultiEdit|Write|NotebookEdit|Bash|Monitor", 30),
    "post-tool": ("PostToolUse", "Edit|MultiEdit|Write|Bash|ExitPlanMode", 60),
    "stop": ("Stop", "", 60),
}
_EDITING = ("Edit", "MultiEdit", "Write", "NotebookEdit")


def run_hook(name: str, wait: float | None = None) -> int:
    """Always 0: whatever goes wrong in here, the agent's work goes on, and the person is told."""
    try:
        payload = {**json.loads(sys.stdin.buffer.read())}
        payload["cwd"] = os.path.realpath(payload.get("cwd") or ".")
        if checkout := find_checkout(payload["cwd"]):
            note_fired(checkout, name)
        answer = _answer(name, payload, wait, checkout is not None)
    except Exception as error:
        answer = _aside(f"the {name} hook stepped aside: {error}")
    if answer:
        print(json.dumps(answer))
    return 0


def _answer(name: str, payload: Json, wait: float | None, in_repository: bool) -> Json:
    if name == "pre-tool":
        return _before_tool(payload)
    if not in_repository:
        return (
            _aside("this is no git repository, so the plan is not opened") if name == "plan" else {}
        )
    if name == "plan":
        return _plan(payload, wait)
    if name == "post-tool" and payload.get("tool_name") != "ExitPlanMode":
        return _after_tool(payload)
    from workbench.hooks import reminders

    if name != "stop":
        write = reminders.reminder if name == "prompt" else reminders.briefing
        text = write(payload["cwd"])
        return _specific(EVENTS[name][0], additionalContext=text) if text else {}
    if payload.get("stop_hook_active"):
        return {}
    owed = reminders.unfinished(payload["cwd"], str(payload.get("session_id") or ""))
    if owed is None:
        return {}
    return {"decision": "block", "reason": owed.message} if owed.is_news else _aside(owed.message)


def _specific(event: str, **fields: object) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _aside(message: str) -> Json:
    """For the person, not the model."""
    return {"systemMessage": f"workbench: {message}"}


def _action(payload: Json) -> Action | None:
    tool, given, cwd = payload.get("tool_name"), payload.get("tool_input") or {}, payload["cwd"]
    path = given.get("file_path") or given.get("notebook_path") or given.get("path") or ""
    if tool in ("Bash", "Monitor"):
        return Action("run", given.get("command") or "", cwd)
    if tool == "Grep":
        glob = (given.get("glob") or "").removeprefix("**/")
        return Action("search", os.path.join(path, "" if "*" in glob else glob) or ".", cwd)
    if path and tool in _EDITING:
        return Action("edit", path, cwd, _rewrite(given))
    return Action("read", path, cwd) if path and tool == "Read" else None


def _rewrite(given: Json) -> Callable[[str], str]:
    def rewritten(text: str) -> str:
        if "content" in given:
            return str(given["content"])
        for edit in given.get("edits") or [given]:
            old, new = edit.get("old_string", ""), edit.get("new_string", "")
            text = text.replace("\r\n", "\n").replace(
                old, new, -1 if edit.get("replace_all") else 1
            )
        return text

    return rewritten


def _before_tool(payload: Json) -> Json:
    from workbench.hooks.before_tool import refusal

    reason, trouble = refusal(action) if (action := _action(payload)) else ("", "")
    if reason:
        return _specific("PreToolUse", permissionDecision="deny", permissionDecisionReason=reason)
    return _aside(trouble) if trouble else {}


def _after_tool(payload: Json) -> Json:
    action = _action(payload)
    if action and action.kind == "edit":
        from workbench.hooks.after_edit import faults_in

        faults = faults_in(os.path.join(action.cwd, action.subject))
        return {"decision": "block", "reason": faults} if faults else {}
    if action and action.kind == "run" and "push" in action.subject:
        from workbench.hooks.push_check import after_command

        if warning := after_command(action.subject, action.cwd):
            return _specific("PostToolUse", additionalContext=warning) | _aside(warning)
    return {}


def _plan(payload: Json, wait: float | None) -> Json:
    from workbench.hooks.proposal import propose

    given = payload.get("tool_input") or {}
    if payload.get("tool_name", "ExitPlanMode") != "ExitPlanMode":
        return {}
    origin = given.get("planFilePath") or ""
    name = origin or str(payload.get("session_id"))
    # Ours ends first, because a harness may let a hook that timed out count as no objection.
    outcome = propose(
        payload["cwd"], name, given.get("plan") or "", origin, wait or EVENTS["plan"][2] - 60
    )
    if outcome.approved is None:
        return _aside(outcome.message)
    updated = given | ({"plan": outcome.message} if outcome.message else {})
    if payload.get("hook_event_name") == "PreToolUse":
        verdict = {"permissionDecision": "deny", "permissionDecisionReason": outcome.message}
        allowed = {"permissionDecision": "allow", "updatedInput": updated}
        return _specific("PreToolUse", **allowed if outcome.approved else verdict)
    denied = {"behavior": "deny", "message": outcome.message}
    decision = {"behavior": "allow", "updatedInput": updated} if outcome.approved else denied
    return _specific("PermissionRequest", decision=decision)


def hook_settings(program: str = "workbench") -> Json:
    """What goes under `hooks`, in the settings and in the plugin alike."""
    return {
        event: [
            ({"matcher": tools} if tools else {})
            | {
                "hooks": [
                    {"type": "command", "command": f"{program} hook {name}", "timeout": limit}
                ]
            }
        ]
        for name, (event, tools, limit) in EVENTS.items()
    }
