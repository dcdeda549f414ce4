"""A person's notes, anchored by their text so that they follow edits."""

import os
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from workbench.domain.findings import Finding, Source
from workbench.errors import BadInput
from workbench.git.trees import Disk, Files, Tree
from workbench.plan.blanking import blank_claims
from workbench.store.config import repository_config
from workbench.store.events import Answered, Noted
from workbench.store.ledger import Ledger
from workbench.text import canonical, squeeze
from workbench.work.current_change import current_base
from workbench.work.model import PlannedWork
from workbench.work.plan_versions import store_plan


class Placed(Struct):
    note: Noted
    line: int
    """Where its text is now; where it was, if that is gone."""
    gone: bool = False


def _context(lines: Sequence[str], start: int, stop: int) -> tuple[str, str]:
    return squeeze(" ".join(lines[max(start - 2, 0) : start])), squeeze(
        " ".join(lines[stop : stop + 2])
    )


def as_finding(note: Noted) -> Finding:
    return Finding(
        id=note.id,
        claim=note.text or "Suggested replacement",
        severity=note.severity,
        lens="note",
        path=note.path,
        line=note.line,
        quote=note.quote,
        status="open" if note.status == "open" else "fixed",
        sources=[Source(note.by, note.id)],
    )


def find_note(ledger: Ledger, name: str) -> Noted:
    if (note := ledger.state.notes.get("N-" + name.lower().removeprefix("n-"))) is None:
        raise BadInput(f"{ledger.subject} has no note {name}. `workbench findings` lists them.")
    return note


def answer(work: PlannedWork, approved: bool) -> None:
    """Approve the plan or ask for changes. The notes stay as they are."""
    work.ledger.record(Answered(approved, store_plan(work.repo, work.plan), work.repo.person))


class Anchors:
    """One file's text, on which to put notes, and in which to find them again."""

    def __init__(self, path: str, text: str, is_plan: bool = False) -> None:
        self.path, self.text, self.is_plan = path, text, is_plan
        self.lines = canonical(text).removesuffix("\n").split("\n")

    @cached_property
    def _unclaimed(self) -> list[str]:
        """Filling in a verdict must not take a criterion's text away."""
        if not self.is_plan:
            return self.lines
        blanked = canonical(blank_claims(self.text, self.path, known_plan=True)).split("\n")
        return [bare or line for bare, line in zip(blanked, self.lines, strict=False)]

    @cached_property
    def _squeezed(self) -> list[str]:
        return [squeeze(line) for line in self._unclaimed]

    def new_note(self, by: str, first: int = 0, last: int = 0) -> Noted:
        """An empty note on these lines, numbered from 1; with none, on the whole file."""
        note = Noted(f"N-{os.urandom(3).hex()}", "", "minor", by, self.path)
        if not first:
            return note
        last = last or first
        if not 1 <= first <= last <= len(self.lines):
            raise BadInput(f"{self.path} has {len(self.lines)} lines. Name lines that it has.")
        quote = "\n".join(self._unclaimed[first - 1 : last])
        return replace(
            note, line=first, quote=quote, context=_context(self._squeezed, first - 1, last)
        )

    def place(self, note: Noted) -> Placed:
        if not note.line:
            return Placed(note, 0)
        wanted = [squeeze(line) for line in canonical(note.quote).split("\n")]
        starts = _starts(wanted, self._squeezed)
        if not starts:
            return Placed(note, min(note.line, len(self.lines)), gone=True)

        def distance(start: int) -> tuple[int, int]:
            around = _context(self._squeezed, start, start + len(wanted))
            unlike = sum(now != then for now, then in zip(around, note.context, strict=True))
            return unlike, abs(start + 1 - note.line)

        return Placed(note, min(starts, key=distance) + 1)


def _starts(wanted: list[str], lines: list[str]) -> list[int]:
    firsts = (index for index, line in enumerate(lines) if line == wanted[0])
    return [index for index in firsts if lines[index : index + len(wanted)] == wanted]


def place_notes(ledger: Ledger) -> list[Placed]:
    """Every note that has not been deleted. One on a renamed plan moves with it."""
    anchors: dict[tuple[str, bool], Anchors] = {}
    placed = []
    for note in ledger.state.notes.values():
        if note.status == "deleted":
            continue
        is_on_plan = note.path in ledger.plan_paths
        path = ledger.plan_paths[0] if is_on_plan else note.path
        if (path, note.removed) not in anchors:
            text = _files_under(note, ledger).text(path) or ""
            anchors[path, note.removed] = Anchors(path, text, is_on_plan)
        placed.append(anchors[path, note.removed].place(replace(note, path=path)))
    return placed


def _files_under(note: Noted, ledger: Ledger) -> Files:
    if note.removed:
        return Tree(ledger.repo, current_base(ledger, repository_config(ledger.repo).target))
    return Disk(ledger.repo)
