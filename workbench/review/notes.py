"""A person's notes, anchored by their text so that they follow edits."""

import os
from functools import cache, cached_property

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

_CONTEXT_LINES = 2


class Placed(Struct):
    note: Noted
    line: int
    """Where its text is now; where it was, if that is gone."""
    gone: bool = False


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
    note = ledger.state.notes.get("N-" + name.lower().removeprefix("n-"))
    if note is None:
        raise BadInput(f"{ledger.subject} has no note {name}. `workbench findings` lists them.")
    return note


def answer(work: PlannedWork, approved: bool) -> None:
    """Approve the plan or ask for changes. The notes stay as they are."""
    work.ledger.record(Answered(approved, store_plan(work.repo, work.plan), work.repo.person))


class Anchors:
    """One file's text, on which to put notes, and in which to find them again."""

    def __init__(self, path: str, text: str, is_plan: bool = False) -> None:
        self.path = path
        self.text = text
        self.is_plan = is_plan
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
        note = Noted(f"N-{os.urandom(3).hex()}", text="", severity="minor", by=by, path=self.path)
        if not first:
            return note
        last = last or first
        if not 1 <= first <= last <= len(self.lines):
            raise BadInput(f"{self.path} has {len(self.lines)} lines. Name lines that it has.")
        quote = "\n".join(self._unclaimed[first - 1 : last])
        return replace(note, line=first, quote=quote, context=self._context(first - 1, last))

    def place(self, note: Noted) -> Placed:
        if not note.line:
            return Placed(note, 0)
        wanted = [squeeze(line) for line in canonical(note.quote).split("\n")]
        starts = self._starts_of(wanted)
        if not starts:
            return Placed(note, min(note.line, len(self.lines)), gone=True)

        def distance(start: int) -> tuple[int, int]:
            """The place whose context is most as it was wins; of equals, the nearest."""
            around = self._context(start, start + len(wanted))
            unlike = sum(now != then for now, then in zip(around, note.context, strict=True))
            return unlike, abs(start + 1 - note.line)

        return Placed(note, min(starts, key=distance) + 1)

    def _starts_of(self, wanted: list[str]) -> list[int]:
        lines = self._squeezed
        candidates = [index for index, line in enumerate(lines) if line == wanted[0]]
        return [index for index in candidates if lines[index : index + len(wanted)] == wanted]

    def _context(self, start: int, stop: int) -> tuple[str, str]:
        """The text just before and just after a range of lines."""
        before = self._squeezed[max(start - _CONTEXT_LINES, 0) : start]
        after = self._squeezed[stop : stop + _CONTEXT_LINES]
        return squeeze(" ".join(before)), squeeze(" ".join(after))


def place_notes(ledger: Ledger) -> list[Placed]:
    """Every note that has not been deleted. One on a renamed plan moves with it."""

    @cache
    def files_at_base() -> Files:
        return Tree(ledger.repo, current_base(ledger, repository_config(ledger.repo).target))

    @cache
    def anchors_in(path: str, removed: bool) -> Anchors:
        files = files_at_base() if removed else Disk(ledger.repo)
        return Anchors(path, files.text(path) or "", is_plan=path in ledger.plan_paths)

    placed = []
    for note in ledger.state.notes.values():
        if note.status == "deleted":
            continue
        if note.path in ledger.plan_paths:
            note = replace(note, path=ledger.plan_paths[0])
        placed.append(anchors_in(note.path, note.removed).place(note))
    return placed
