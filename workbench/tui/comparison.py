"""The plan against the version that was frozen, or last reviewed, with the notes made on that."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from workbench.errors import Refused
from workbench.git.diff import diff_texts
from workbench.review.notes import Anchors
from workbench.store.events import Answered, Frozen, Opened
from workbench.text import canonical
from workbench.tui.content.diff import DiffSheet
from workbench.tui.content.diff_lines import lines_of
from workbench.tui.content.pins import Pin
from workbench.tui.dialogs import Reader
from workbench.work.model import PlannedWork
from workbench.work.plan_versions import stored_plan

if TYPE_CHECKING:
    from workbench.tui.plan_screen import PlanScreen


class _Comparison(Reader):
    hints = ("compare", "next_section", "search", "quit")

    def __init__(self, sheets: list[DiffSheet]) -> None:
        super().__init__(sheets[0])
        self.add_class("wide")
        self._sheets = sheets

    def fit_to_sheet(self) -> None:
        self.pane.styles.height = "1fr"

    def do_compare(self) -> None:
        following = [sheet is self.pane.sheet for sheet in self._sheets].index(True) + 1
        if following == len(self._sheets):
            self.do_quit()
        else:
            self.pane.show(self._sheets[following])


def compare_plan(screen: "PlanScreen") -> None:
    pins = screen.scene.pins if screen.scene else []

    def sheet(work: PlannedWork, label: str, old: str) -> DiffSheet:
        now = work.plan.document
        anchors = Anchors(work.plan.path, old, is_plan=True)
        then: list[Pin] = []
        for pin in pins:
            if (
                pin.note
                and pin.note.path == work.plan.path
                and not (placed := anchors.place(pin.note)).gone
            ):
                then.append(
                    replace(pin, finding=replace(pin.finding, line=placed.line), removed=True)
                )
        diff = diff_texts(work.repo, work.plan.path, old, now.text)
        title = f"Since it was {label}" if diff.patch else f"No change since it was {label}"
        made = DiffSheet(
            title, lines_of(diff, now.lines, len(now.lines)), screen.shell.syntax, then
        )
        made.go_to(next(iter(made.sections), 0))
        return made

    def load(work: PlannedWork) -> list[DiffSheet]:
        blobs: dict[str, str] = {}
        for _, entry in reversed(work.ledger.chain):
            if isinstance(entry.event, Frozen | Answered | Opened) and entry.event.text:
                label = "frozen" if isinstance(entry.event, Frozen) else "last reviewed"
                blobs.setdefault(label, entry.event.text)
        texts = {label: stored_plan(work.repo, blob) for label, blob in blobs.items()}
        if not any(texts.values()):
            raise Refused("There is no frozen or reviewed version on this machine to compare with.")
        return [sheet(work, label, canonical(text)) for label, text in texts.items() if text]

    screen.desk.read(load, lambda sheets: screen.shell.open_dialog(_Comparison(sheets)))
