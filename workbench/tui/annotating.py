"""Writing, resolving and taking back notes, and triaging findings."""

from functools import partial
from typing import Protocol

from msgspec.structs import replace

from workbench.domain.findings import Status
from workbench.errors import Refused
from workbench.review.drafts import drop_draft, keep_draft
from workbench.review.notes import Anchors
from workbench.review.triage import triage
from workbench.store.events import Noted
from workbench.store.ledger import Ledger
from workbench.tui.composer import NoteComposer
from workbench.tui.content.base import Place
from workbench.tui.content.pins import Pin
from workbench.tui.interfaces import Dialogs
from workbench.tui.undo import UndoStack
from workbench.tui.view_model import ViewModel
from workbench.work.model import Work


class NoteHost(Protocol):
    undo_stack: UndoStack

    @property
    def application(self) -> Dialogs: ...

    @property
    def model(self) -> ViewModel: ...


def write_note(host: NoteHost, place: Place, text: str, suggest: bool = False) -> None:
    """`text` is that of the whole file."""
    work = host.model.work
    anchors = Anchors(place.path, text, is_plan=place.path in work.ledger.plan_paths)
    note = anchors.new_note(work.repo.person, place.first, place.last)
    note = replace(note, removed=place.removed)
    if suggest:
        note = replace(note, suggestion=note.quote)
    _compose(host, note, is_new=True)


def edit_note(host: NoteHost, pin: Pin) -> None:
    if pin.note is None:
        raise Refused("A reviewer's finding cannot be edited. Dismiss it, or add a note.")
    _compose(host, pin.note, is_new=False)


def _compose(host: NoteHost, note: Noted, is_new: bool) -> None:
    ledger = host.model.work.ledger

    def save(written: Noted, current: Ledger) -> None:
        current.record(written)
        drop_draft(ledger.repo, ledger.key, written)

    def closed(written: Noted) -> None:
        if written == note or _is_blank(written):
            drop_draft(ledger.repo, ledger.key, written)
            return
        before = replace(written, status="deleted") if is_new else note
        undo = partial(_record, before)
        host.undo_stack.apply_to_ledger(partial(save, written), "Note saved", undo)

    place = _describe_place(note, ledger.has_plan)
    composer = NoteComposer(note, place, partial(keep_draft, ledger.repo, ledger.key))
    host.application.open_dialog(composer, closed)


def _describe_place(note: Noted, has_plan: bool) -> str:
    if note.line:
        return f"{note.path}:{note.line}"
    return "the whole plan" if has_plan else note.path


def _is_blank(note: Noted) -> bool:
    return not note.text and note.suggestion in (None, note.quote)


def _record(note: Noted, work: Work) -> None:
    work.ledger.record(note)


def resolve(host: NoteHost, pin: Pin) -> None:
    """Resolve or reopen a note, or dismiss a finding."""
    note = pin.note
    if note is None:
        dismiss = partial(give_status, host, pin, "dismissed")
        host.application.ask("Why is this not a defect?", dismiss)
        return
    if note.status == "open":
        after = replace(note, status="resolved")
        message = "Note resolved"
    else:
        after = replace(note, status="open")
        message = "Note reopened"
    host.undo_stack.apply(partial(_record, after), message, partial(_record, note))


def give_status(host: NoteHost, pin: Pin, status: Status, reason: str = "") -> None:
    if pin.note:
        raise Refused("That is your own note. It counts until you resolve it.")
    finding = pin.finding
    host.undo_stack.apply(
        lambda work: triage(work.ledger, finding.id, status, reason),
        f"{finding.id} {status}",
        undo=lambda work: triage(work.ledger, finding.id, finding.status, finding.reason),
    )
