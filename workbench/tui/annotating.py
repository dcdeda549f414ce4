"""Writing, resolving and taking back notes; triaging findings; editing the plan."""

import os
import shlex
import subprocess
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from workbench.domain.findings import Status
from workbench.errors import Refused
from workbench.files import write_atomically
from workbench.plan.rewrite import with_lines
from workbench.review.drafts import drop_draft, keep_draft
from workbench.review.notes import Anchors
from workbench.review.triage import triage
from workbench.store.events import Noted
from workbench.tui.composer import NoteComposer
from workbench.tui.content.base import Place
from workbench.tui.content.pins import Pin
from workbench.work.model import PlannedWork

if TYPE_CHECKING:
    from workbench.tui.plan_screen import PlanScreen


def write_note(screen: "PlanScreen", place: Place, text: str, suggest: bool = False) -> None:
    anchors = Anchors(place.path, text, place.path == screen.path)
    note = anchors.new_note(screen.repo.person, place.first, place.last)
    compose(
        screen, replace(note, removed=place.removed, suggestion=note.quote if suggest else None)
    )


def compose(screen: "PlanScreen", note: Noted, before: Noted | None = None) -> None:
    def written(final: Noted) -> None:
        def save(work: PlannedWork) -> None:
            work.ledger.record(final)
            drop_draft(work.repo, screen.path, final)

        if final == note or not (final.text or final.suggestion not in (None, final.quote)):
            drop_draft(screen.repo, screen.path, final)
        else:
            undone = before or replace(final, status="deleted")
            screen.desk.do(save, "Note saved", lambda work: work.ledger.record(undone))

    screen.shell.open_dialog(
        NoteComposer(note, partial(keep_draft, screen.repo, screen.path)), written
    )


def resolve(screen: "PlanScreen", pin: Pin) -> None:
    if note := pin.note:
        after = replace(note, status="resolved" if note.status == "open" else "open")
        message = "Note resolved" if note.status == "open" else "Note reopened"
        screen.desk.do(
            lambda work: work.ledger.record(after), message, lambda work: work.ledger.record(note)
        )
    else:
        screen.shell.ask(
            "Why is this not a defect?", partial(give_status, screen, pin, "dismissed")
        )


def give_status(screen: "PlanScreen", pin: Pin, status: Status, reason: str = "") -> None:
    old = pin.finding
    if pin.note:
        raise Refused("That is your own note. It counts until you resolve it.")
    screen.desk.do(
        lambda work: triage(work.ledger, old.id, status, reason),
        f"{old.id} {status}",
        lambda work: triage(work.ledger, old.id, old.status, old.reason),
    )


def edit_in_place(screen: "PlanScreen", first: int, old: list[str]) -> None:
    def swap(before: list[str], after: list[str], work: PlannedWork) -> None:
        if work.plan.document.lines[first - 1 : first - 1 + len(before)] != before:
            raise Refused("Those lines changed meanwhile. Your text was: " + "\n".join(after))
        text = with_lines(work.plan, first, len(before), after)
        write_atomically(work.repo.root / work.plan.path, text.encode())

    def edited(text: str) -> None:
        if (new := text.split("\n")) != old:
            screen.desk.do(partial(swap, old, new), "Plan edited", partial(swap, new, old))

    screen.shell.ask(f"Edit {screen.path}:{first}", edited, "\n".join(old))


def open_editor(screen: "PlanScreen", place: Place) -> None:
    editor = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi")
    file, line = str(screen.repo.root / place.path), max(place.first, 1)
    graphical = editor[0].rpartition("/")[2] in ("code", "cursor", "codium")
    failure = None
    with screen.app.suspend():
        try:
            subprocess.run(
                [*editor, *(["-g", f"{file}:{line}"] if graphical else [f"+{line}", file])]
            )
        except OSError as error:
            failure = error
    if failure:
        raise Refused(f"{editor[0]}: {failure.strerror}. Set $EDITOR.")
