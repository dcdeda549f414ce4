"""The built-in guards: what an agent may not do, whatever harness it runs in."""

import os
import re
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from workbench.actors import personal_command
from workbench.guards.effects import Effects, paths_from, words_read
from workbench.guards.model import Action, Brief, SlowQuestions, matches

if TYPE_CHECKING:
    from workbench.shell.calls import Call

_HOME = ".workbench"
_RECORDS = (
    f"{_HOME}/ledger",
    f"{_HOME}/changes",
    f"{_HOME}/judge",
    f"{_HOME}/cache",
    ".git/workbench",
)
_GATE = "The gate is a person's. Work from the plan and from `workbench feedback`."
_OUR_RECORDS = "Only the workbench writes its records. Run `workbench verify` to add evidence."


def why_refused(brief: Brief, effects: Effects, questions: SlowQuestions) -> str | None:
    if effects.overlong:
        return _why_too_long(brief, effects.overlong)
    for call in effects.calls:
        reason = _why_not_run(brief, call)
        if reason:
            return reason
    for action in effects.files:
        for path in paths_from(brief.root, action):
            reason = _why_not_touched(brief, path, action, questions)
            if reason:
                return reason
    return None


def _why_too_long(brief: Brief, text: str) -> str | None:
    for path in ("workbench", *brief.gates, *brief.protected, brief.plan):
        name = os.path.basename(path)
        if name and name in text:
            return f"This command names {name}, and is too long to check. Shorten it."
    return None


def _why_not_run(brief: Brief, call: "Call") -> str | None:
    if call.program == "workbench":
        personal = personal_command(call.words[1:])
        if personal:
            return f"`workbench {personal}` is a person's word. Ask them to run it."
    text = " ".join(words_read(call))
    if any(_names_file(text, gate) for gate in brief.gates):
        return _GATE
    return None


def _names_file(text: str, path: str) -> bool:
    name = os.path.basename(path)
    if name not in text:
        return False
    return re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", text) is not None


def _why_not_touched(
    brief: Brief, path: str, action: Action, questions: SlowQuestions
) -> str | None:
    if _reaches_gate(brief, path, action):
        return _GATE
    if action.kind in ("read", "search"):
        return None
    if _reaches_records(brief, path, action):
        return _OUR_RECORDS
    return _why_frozen(brief, path, action, questions) if brief.plan else None


def _reaches_gate(brief: Brief, path: str, action: Action) -> bool:
    whole_folder = action.kind == "remove" or (action.kind == "search" and path == _HOME)
    for gate in brief.gates:
        if path.lower() == gate.lower():
            return True
        if _reaches(path, gate, whole_folder) and os.path.exists(os.path.join(brief.root, gate)):
            return True
    return False


def _reaches_records(brief: Brief, path: str, action: Action) -> bool:
    for folder in _RECORDS:
        if f"{path}/".startswith(f"{folder}/"):
            return True
        removes_parent = action.kind == "remove" and _reaches(path, folder, whole_folder=True)
        if removes_parent and os.path.exists(os.path.join(brief.root, folder)):
            return True
    return False


def _why_frozen(brief: Brief, path: str, action: Action, questions: SlowQuestions) -> str | None:
    removing = action.kind == "remove"
    if _reaches(path, brief.plan, removing):
        return _why_plan_stays(brief, action, questions)
    for name in (*brief.protected, f"{_HOME}/config.yaml"):
        if _reaches(path, name, removing):
            return f"{name} is protected while {brief.plan} is active. Change the code instead."
    if _is_allowed(brief, path) or questions.is_harmless(path, removing):
        return None
    return f"{path} is outside what {brief.plan} allows. If the work needs it, ask a person."


def _why_plan_stays(brief: Brief, action: Action, questions: SlowQuestions) -> str | None:
    if action.rewrite is None:
        return f"{brief.plan} is frozen. Use the edit tool, or `workbench verify --write`."
    altered = questions.alters_contract(action.rewrite)
    if not altered:
        return None
    return (
        f"That changes the frozen contract ({altered}). Fill only Status and Evidence; "
        "if a criterion is wrong, say so, and a person can change it."
    )


def _is_allowed(brief: Brief, path: str) -> bool:
    if not brief.allow or path.startswith((f"{_HOME}/", ".git/")):
        return True
    return any(
        matches(globs, path) or matches(globs, f"{path}/")
        for globs in (brief.allow, brief.also_allowed)
    )


def _reaches(written: str, path: str, whole_folder: bool) -> bool:
    """Whether a path, which may hold wildcards, names `path`, or else a folder above it."""
    asked = written.lower().split("/")
    parts = path.lower().split("/")
    if len(asked) > len(parts) or (len(asked) < len(parts) and not whole_folder):
        return False
    return written == "." or all(map(_glob_matches, asked, parts))


def _glob_matches(glob: str, name: str) -> bool:
    if name == glob:
        return True
    # As in the shell, a wildcard does not match a leading dot.
    if name.startswith(".") and not glob.startswith("."):
        return False
    has_wildcard = "*" in glob or "?" in glob or "[" in glob
    return has_wildcard and fnmatchcase(name, glob)
