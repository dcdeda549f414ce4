"""How the contract differs from the one that was frozen."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from workbench.domain.criteria import Term
from workbench.plan.expect import Expect, line_holding, parse_expect
from workbench.work.model import PlannedWork

_LIKENESS_OF_ONE_CRITERION = 0.6
_COUNT = re.compile(r"(\d+)( \w+)")


class Edit(Struct):
    field: str
    old: str
    new: str


class Drift(Struct):
    subject: str
    change: Literal["added", "tightened", "changed", "weakened", "removed", "loosened"]
    edits: list[Edit] = []

    @property
    def needs_acceptance(self) -> bool:
        return self.change not in ("added", "tightened")

    @property
    def stands_out(self) -> bool:
        return self.change in ("weakened", "removed", "loosened")

    def __str__(self) -> str:
        return f"{self.subject} {self.change}"


def find_drift(work: PlannedWork) -> list[Drift]:
    if work.state.frozen is None:
        return []
    old, new = work.state.frozen.contract, work.contract
    drifts = list(_criteria(old.terms, new.terms))
    if old.allow != new.allow:
        drifts.append(_globs("allow", old.allow, new.allow, _allows_more(old.allow, new.allow)))
    if old.protect != new.protect:
        protects_less = not _covers_no_more(old.protect, new.protect)
        drifts.append(_globs("protect", old.protect, new.protect, protects_less))
    if old.tests != new.tests:
        edit = Edit("tests", ", ".join(old.tests), ", ".join(new.tests))
        drifts.append(Drift("tests", "changed", [edit]))
    for path, locked in work.state.locked_files.items():
        if path not in new.files:
            drifts.append(Drift(f"protected {path}", "removed"))
        elif new.files[path] != locked:
            drifts.append(Drift(f"protected {path}", "changed"))
    return drifts


def _globs(name: str, old: list[str], new: list[str], looser: bool) -> Drift:
    edit = Edit(name, ", ".join(old), ", ".join(new))
    return Drift(name, "loosened" if looser else "tightened", [edit])


def _allows_more(old: list[str], new: list[str]) -> bool:
    """An empty `allow` allows everything."""
    if not old:
        return False
    return not new or not _covers_no_more(new, old)


def _covers_no_more(some: list[str], others: list[str]) -> bool:
    return set(some) <= set(others) and not any(glob.startswith("!") for glob in others)


def _criteria(old: list[Term], new: list[Term]) -> Iterator[Drift]:
    unmatched = {term.id: term for term in new}
    by_id = [unmatched.pop(term.id, None) for term in old]
    for before, same_id in zip(old, by_id, strict=True):
        after = same_id or _take_renamed(before, unmatched)
        if after is None:
            yield Drift(before.id, "removed", _edits(before, None))
        elif _is_weaker(before, after):
            yield Drift(before.id, "weakened", _edits(before, after))
        elif before != after:
            yield Drift(before.id, "changed", _edits(before, after))
    for term in unmatched.values():
        yield Drift(term.id, "added", _edits(None, term))


def _take_renamed(gone: Term, added: dict[str, Term]) -> Term | None:
    """An ID made from a criterion's words changes with them; show that as one edit."""
    if not added or not gone.id.startswith("C-"):
        return None
    closest = max(added.values(), key=lambda term: _likeness(gone, term))
    if _likeness(gone, closest) < _LIKENESS_OF_ONE_CRITERION:
        return None
    return added.pop(closest.id)


def _likeness(one: Term, other: Term) -> float:
    words = set(f"{one.text} {one.command}".split())
    other_words = set(f"{other.text} {other.command}".split())
    return 2 * len(words & other_words) / (len(words) + len(other_words))


def _edits(before: Term | None, after: Term | None) -> list[Edit]:
    blank = Term("", "change", "", None, "")
    old, new = before or blank, after or blank
    edits = [
        Edit("criterion", old.text, new.text),
        Edit("check", old.command or "", new.command or ""),
        Edit("expect", old.expect, new.expect),
    ]
    if before and after:
        edits.append(Edit("kind", before.kind, after.kind))
    return [edit for edit in edits if edit.old != edit.new]


def _is_weaker(before: Term, after: Term) -> bool:
    lost_its_check = bool(before.command) and not after.command
    need_not_be_red = before.kind == "change" and after.kind == "guard"
    if lost_its_check or need_not_be_red:
        return True
    if before.expect == after.expect:
        return False
    return _expects_less(parse_expect(before.expect), parse_expect(after.expect))


def _expects_less(old: Expect, new: Expect) -> bool:
    if old == new or not old.reads_output:
        return False
    if not new.reads_output:
        return True
    old_count, new_count = _COUNT.fullmatch(old.text), _COUNT.fullmatch(new.text)
    if old_count and new_count and old_count[2] == new_count[2]:
        return "pass" in old_count[2] and float(new_count[1]) < float(old_count[1])
    # Whatever met the old text would meet the new text or pattern too.
    if new.text:
        return line_holding(new.text, old.text) is not None
    return bool(new.pattern and old.text) and new.find_in(old.text) is not None
