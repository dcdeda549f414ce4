"""Draft a lesson from a confirmed finding, and ask where to keep it."""

from functools import partial

from workbench.authoring.lesson_drafts import Draft, draft_lesson, propose_lesson, save_lesson
from workbench.tui.access import WorkAccess
from workbench.tui.content.base import Paragraph
from workbench.tui.dialogs import Confirm
from workbench.tui.interfaces import Dialogs, Messages

_QUESTION = "Put it on a branch for a pull request? With no, it is saved here"


def offer_lesson(access: WorkAccess, dialogs: Dialogs, messages: Messages, finding_id: str) -> None:
    def ask(draft: Draft) -> None:
        details: list[Paragraph] = [(draft.trial, "strong"), "", *draft.text.split("\n")]
        dialogs.open_dialog(Confirm(_QUESTION, details), partial(keep, draft))

    def keep(draft: Draft, on_branch: bool) -> None:
        write = propose_lesson if on_branch else save_lesson
        access.query(
            lambda work: write(work, draft),
            lambda place: messages.show_message(f"Wrote {place}."),
        )

    access.query(lambda work: draft_lesson(work, finding_id), ask)
