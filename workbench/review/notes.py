"""A person's notes, anchored by their text so that they follow edits."""

import os
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from workbench.contract.workspace import Workspace
from workbench.domain.findings import Finding, Source
from workbench.errors import BadInput
from workbench.git.trees import Disk, Tree
from workbench.plan.blanking import blank_claims
from workbench.store.events import Answered, Noted
from workbench.store.state import State
from workbench.text import canonical, squeeze


class Placed(Struct):
    note: Noted
    line: int
    """Where its text is now; where it was, if that is gone."""
    gone: bool = False


def _context(lines: Sequence[str], start: int, stop: int) -> tuple[str, str]:
    return squeeze(" ".join(lines[max(start - 2, 0) : start])), squeeze(
        " ".join(lines[stop : stop + 2])
    )


def open_notes(state: State) -> list[Noted]:
    return [note for note in state.notes.values() if note.status == "open"]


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


def find_note(work: Workspace, name: str) -> Noted:
    if (note := work.state.notes.get("N-" + name.lower().removeprefix("n-"))) is None:
        raise BadInput(f"{work.path} has no note {name}. `workbench findings` lists them.")
    return note


def answer(work: Workspace, approved: bool) -> None:
    """Approve the plan or ask for changes. The notes stay as they are."""
    work.record(Answered(approved, work.store_plan(), work.repo.person))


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


def place_notes(work: Workspace) -> list[Placed]:
    anchors: dict[tuple[str, bool], Anchors] = {}
    placed = []
    for note in (note for note in work.state.notes.values() if note.status != "deleted"):
        path = work.path if note.path in work.own_paths else note.path
        if (path, note.removed) not in anchors:
            files = Tree(work.repo, work.base) if note.removed else Disk(work.repo)
            text = files.text(path) or ""
            anchors[path, note.removed] = Anchors(path, text, path == work.path)
        placed.append(anchors[path, note.removed].place(replace(note, path=path)))
    return placed
