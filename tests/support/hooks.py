"""Call a hook as Claude Code does."""

import json


def fire(project, event, **payload):
    sent = json.dumps({"cwd": str(project.root), "session_id": "one"} | payload)
    return json.loads(project.run("hook", event, stdin=sent).out or "{}")


def denial(project, tool, **given):
    answer = fire(project, "pre-tool", tool_name=tool, tool_input=given)
    assert "stepped aside" not in answer.get("systemMessage", "")
    return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")
