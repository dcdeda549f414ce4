"""The edits that put our hooks in place, and take them out again."""

import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from msgspec import Struct

from workbench.errors import BadInput
from workbench.files import read_text, split_front_matter, write_atomically
from workbench.git.repository import Repository
from workbench.hooks.claude import EVENTS, Json, hook_settings
from workbench.marked_blocks import with_block, without_block
from workbench.shipped_files import shipped_folder

_OURS = re.compile(rf"workbench'? hook (?:{'|'.join(EVENTS)})\b")
_PRE_PUSH_MARK = "# Written by `workbench install git`."


class Edit(Struct):
    path: Path
    old: str
    new: str
    """Empty for no file at all."""

    def apply(self) -> None:
        if not self.new:
            self.path.unlink(missing_ok=True)
            return
        write_atomically(self.path, self.new.encode())
        if self.new.startswith("#!"):
            self.path.chmod(0o755)


def _current(path: Path) -> str:
    return read_text(path, str(path)) if path.exists() else ""


def _program() -> str:
    """A bare name works for everyone who shares the file, but only if it is on the PATH."""
    if shutil.which("workbench"):
        return "workbench"
    return f"{shlex.quote(sys.executable)} -P -m workbench"


def claude_settings(repo: Repository | None, scope: str) -> Path:
    if repo is None or scope == "user":
        return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "settings.json")
    name = "settings.local.json" if scope == "local" else "settings.json"
    return repo.root / repo.relative(repo.root / ".claude" / name)


def is_installed(path: Path) -> bool:
    return bool(_OURS.search(_current(path)))


def for_claude(path: Path, undo: bool) -> Edit:
    old = _current(path)
    try:
        before = json.loads(old.removeprefix("\ufeff").strip() or "{}")
        after = _with_hooks(before, {} if undo else hook_settings(_program()))
    except (ValueError, AttributeError, TypeError) as error:
        raise BadInput(
            f"{path} is not valid settings ({error}). Mend it; nothing was changed."
        ) from error
    if after == before or (undo and not _OURS.search(old)):
        return Edit(path, old, old)
    if not after:
        return Edit(path, old, "")
    indent = re.search(r"\n([ \t]+)", old)
    text = json.dumps(after, indent=indent[1] if indent else 2, ensure_ascii=False)
    return Edit(path, old, text + "\n")


def _with_hooks(settings: Json, ours: Json) -> Json:
    """The settings with our earlier hooks replaced by these, and nothing else touched."""
    existing = settings.get("hooks", {})
    hooks = {}
    for event in existing | ours:
        groups = _without_ours(existing.get(event, [])) + ours.get(event, [])
        was_left_empty = existing.get(event) == []
        if groups or was_left_empty:
            hooks[event] = groups
    changed = settings | {"hooks": hooks}
    if not hooks:
        del changed["hooks"]
    return changed


def _without_ours(groups: list[Json]) -> list[Json]:
    kept = []
    for group in groups:
        hooks = group.get("hooks", [])
        theirs = [hook for hook in hooks if not _OURS.search(hook.get("command", ""))]
        if theirs == hooks:
            kept.append(group)
        elif theirs:
            kept.append(group | {"hooks": theirs})
    return kept


def for_agents(repo: Repository, undo: bool) -> Edit:
    path = repo.root / repo.relative(repo.root / "AGENTS.md")
    old = _current(path)
    if undo:
        return Edit(path, old, without_block(old, "steps"))
    skill = (shipped_folder("plugin") / "skills/contract/SKILL.md").read_text()
    _, body_start = split_front_matter(skill)
    one_level_down = re.sub(r"(?m)^#", "##", skill[body_start:])
    return Edit(path, old, with_block(old, "steps", one_level_down))


def for_git(repo: Repository, undo: bool) -> Edit:
    path = _hooks_folder(repo) / "pre-push"
    old = _current(path)
    command = f"{_program()} hook pre-push"
    if old and _PRE_PUSH_MARK not in old:
        raise BadInput(f"{path} is someone else's hook. Add or remove `{command}` there yourself.")
    return Edit(path, old, "" if undo else f"#!/bin/sh\n{_PRE_PUSH_MARK}\nexec {command}\n")


def _hooks_folder(repo: Repository) -> Path:
    # The last value is our own, since every call of ours switches git's hooks off.
    configured = repo.git("config", "--type=path", "--get-all", "core.hooksPath").split("\n")[:-1]
    return repo.root / configured[-1] if configured else repo.private.parent / "hooks"
