"""How the contract differs from the one that was frozen."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from workbench.contract.workspace import Workspace
from workbench.domain.criteria import Term
from workbench.plan.expect import line_holding, parse_expect

_SAME_CRITERION = 0.6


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


def find_drift(work: Workspace) -> list[Drift]:
    if work.state.frozen is None:
        return []
    old, new = work.state.frozen.contract, work.contract
    drifts = list(_criteria(old.terms, new.terms))
    if old.allow != new.allow:
        looser = bool(old.allow) and not (new.allow and _covers_no_more(new.allow, old.allow))
        drifts.append(_globs("allow", old.allow, new.allow, looser))
    if old.protect != new.protect:
        looser = not _covers_no_more(old.protect, new.protect)
        drifts.append(_globs("protect", old.protect, new.protect, looser))
    for path, frozen in (old.files | work.state.pinned).items():
        if new.files.get(path) != frozen:
            drifts.append(Drift(f"protected {path}", "changed" if path in new.files else "removed"))
    return drifts


def _globs(name: str, old: list[str], new: list[str], looser: bool) -> Drift:
    edit = Edit(name, ", ".join(old), ", ".join(new))
    return Drift(name, "loosened" if looser else "tightened", [edit])


def _covers_no_more(some: list[str], others: list[str]) -> bool:
    return set(some) <= set(others) and not any(glob.startswith("!") for glob in others)


def _criteria(old: list[Term], new: list[Term]) -> Iterator[Drift]:
    unmatched = {term.id: term for term in new}
    pairs = [(term, unmatched.pop(term.id, None)) for term in old]
    for before, after in pairs:
        after = after or _take_renamed(before, unmatched)
        if after is None:
            yield Drift(before.id, "removed", _edits(before, None))
        elif before != after:
            change: Literal["weakened", "changed"]
            change = "weakened" if _is_weaker(before, after) else "changed"
            yield Drift(before.id, change, _edits(before, after))
    for term in unmatched.values():
        yield Drift(term.id, "added", _edits(None, term))


def _take_renamed(gone: Term, added: dict[str, Term]) -> Term | None:
    """An ID made from a criterion's words changes with them; show that as one edit."""
    words = set(f"{gone.text} {gone.command}".split())

    def likeness(term: Term) -> float:
        other = set(f"{term.text} {term.command}".split())
        return 2 * len(words & other) / (len(words) + len(other))

    best = max(added.values(), key=likeness, default=None) if gone.id.startswith("C-") else None
    return added.pop(best.id) if best and likeness(best) >= _SAME_CRITERION else None


def _edits(before: Term | None, after: Term | None) -> list[Edit]:
    names = {"text": "criterion", "command": "check", "expect": "expect"}
    names |= {"kind": "kind"} if before and after else {}
    edits = (
        Edit(label, getattr(before, name, "") or "", getattr(after, name, "") or "")
        for name, label in names.items()
    )
    return [edit for edit in edits if edit.old != edit.new]


def _is_weaker(before: Term, after: Term) -> bool:
    if before.command and not after.command:
        return True
    if (before.kind, after.kind) == ("change", "guard"):
        return True
    old, new = parse_expect(before.expect), parse_expect(after.expect)
    if old == new or not old.reads_output:
        return False
    if not new.reads_output:
        return True
    counts = [re.fullmatch(r"(\d+)( \w+)", expect.text) for expect in (old, new)]
    if counts[0] and counts[1] and counts[0][2] == counts[1][2]:
        return "pass" in counts[0][2] and float(counts[1][1]) < float(counts[0][1])
    if new.text:
        return line_holding(new.text, old.text) is not None
    return bool(new.pattern and old.text) and new.find_in(old.text) is not None
