"""The plan against the version that was frozen, or last reviewed, with the notes made on that."""

from msgspec.structs import replace

from workbench.errors import Refused
from workbench.git.diff import diff_texts
from workbench.review.notes import Anchors
from workbench.store.events import Answered, Frozen, Opened
from workbench.text import canonical
from workbench.tui.content.diff import DiffContent
from workbench.tui.content.diff_lines import lines_of
from workbench.tui.content.pins import Pin
from workbench.tui.dialogs import Reader
from workbench.tui.syntax import Syntax
from workbench.work.model import PlannedWork
from workbench.work.plan_versions import stored_plan


class Comparison(Reader):
    """The key that opened it goes on to the next version, and closes it after the last."""

    hints = ("compare", "next_section", "search", "quit")

    def __init__(self, diffs: list[DiffContent]) -> None:
        super().__init__(diffs[0], wide=True)
        self._unseen = diffs[1:]

    def fit_to_content(self) -> None:
        self.pane.styles.height = "1fr"

    def do_compare(self) -> None:
        if self._unseen:
            self.pane.show(self._unseen.pop(0))
        else:
            self.do_quit()


def compare_plan(work: PlannedWork, pins: list[Pin], syntax: Syntax) -> list[DiffContent]:
    now = work.plan.document
    contents = []
    for label, old in _earlier_versions(work).items():
        diff = diff_texts(work.repo, work.plan.path, old, now.text)
        title = f"Since it was {label}" if diff.patch else f"No change since it was {label}"
        lines = lines_of(diff, now.lines, more=len(now.lines))
        content = DiffContent(title, lines, syntax, _notes_on(work.plan.path, old, pins))
        if content.sections:
            content.go_to(content.sections[0])
        contents.append(content)
    if not contents:
        raise Refused("There is no frozen or reviewed version on this machine to compare with.")
    return contents


def _earlier_versions(work: PlannedWork) -> dict[str, str]:
    """Their texts, the latest first, by what was done to them."""
    blobs: dict[str, str] = {}
    for _, entry in reversed(work.ledger.chain):
        if isinstance(entry.event, Frozen | Answered | Opened) and entry.event.text:
            label = "frozen" if isinstance(entry.event, Frozen) else "last reviewed"
            blobs.setdefault(label, entry.event.text)
    texts = {label: stored_plan(work.repo, blob) for label, blob in blobs.items()}
    return {label: canonical(text) for label, text in texts.items() if text}


def _notes_on(path: str, old: str, pins: list[Pin]) -> list[Pin]:
    """The notes whose text is in the old version, at their lines there."""
    anchors = Anchors(path, old, is_plan=True)
    found = []
    for pin in pins:
        if pin.note is None or pin.note.path != path:
            continue
        placed = anchors.place(pin.note)
        if not placed.gone:
            finding = replace(pin.finding, line=placed.line)
            found.append(replace(pin, finding=finding, removed=True))
    return found
