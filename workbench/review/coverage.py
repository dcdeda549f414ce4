"""Criteria with no code, and code with no criterion, as the spec reviewer mapped them."""

from msgspec import Struct

from workbench.store.review_history import Round
from workbench.work.model import Work
from workbench.work.selection import select


class Gaps(Struct):
    criteria: list[str] = []
    files: list[str] = []


def coverage_gaps(work: Work, done: Round) -> Gaps:
    served: dict[str, set[str]] = {}
    for report in done.reports.values():
        for path, names in report.coverage.items():
            served.setdefault(path, set()).update(names)
    if work.plan is None or not served or done.opened.tree != work.change.tree:
        return Gaps()
    known = {criterion.id for criterion in work.criteria}
    changed = work.change.paths
    met = {name for path in changed for name in served.get(path, ())}
    return Gaps(
        [
            c.id
            for c in select(work, slice_name=done.opened.slice)
            if c.kind == "change" and c.id not in met
        ],
        [p for p in changed if not known & served.get(p, set()) and p not in done.opened.withheld],
    )
