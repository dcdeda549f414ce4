"""Changing a file's text: a few lines of the plan in a box, or any file in the person's editor."""

import os
import shlex
import subprocess
from functools import partial
from pathlib import Path

from workbench.errors import Refused
from workbench.files import write_atomically
from workbench.plan.model import Plan
from workbench.plan.rewrite import with_lines
from workbench.tui.interfaces import Application, Dialogs
from workbench.tui.subject import require_plan
from workbench.tui.undo import UndoStack
from workbench.work.model import Work

_EDITORS_LIKE_VS_CODE = ("code", "cursor", "codium")


def edit_plan(dialogs: Dialogs, undo_stack: UndoStack, plan: Plan, first: int, last: int) -> None:
    """The lines are numbered from 1."""
    old = plan.document.lines[first - 1 : last]

    def edited(text: str) -> None:
        new = text.split("\n")
        if new != old:
            undo = partial(_replace_lines, first, new, old)
            undo_stack.apply(partial(_replace_lines, first, old, new), "Plan edited", undo)

    dialogs.ask(f"Edit {plan.path}:{first}", edited, "\n".join(old))


def _replace_lines(first: int, old: list[str], new: list[str], work: Work) -> None:
    plan = require_plan(work).plan
    if plan.document.lines[first - 1 : first - 1 + len(old)] != old:
        raise Refused("Those lines changed meanwhile. Your text was: " + "\n".join(new))
    text = with_lines(plan, first, len(old), new)
    write_atomically(work.repo.root / plan.path, text.encode())


def open_editor(application: Application, file: Path, line: int) -> None:
    command = _editor_command(file, max(line, 1))
    failure = None
    # Textual does not take the terminal back if an exception leaves this block.
    with application.suspend():
        try:
            subprocess.run(command)
        except OSError as error:
            failure = error
    if failure:
        raise Refused(f"{command[0]}: {failure.strerror}. Set $EDITOR.")


def _editor_command(file: Path, line: int) -> list[str]:
    editor = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi")
    if Path(editor[0]).name in _EDITORS_LIKE_VS_CODE:
        return [*editor, "-g", f"{file}:{line}"]
    return [*editor, f"+{line}", str(file)]
