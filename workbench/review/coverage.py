"""Criteria with no code, and code with no criterion, as the spec reviewer mapped them."""

from msgspec import Struct

from workbench.store.review_history import Round
from workbench.work.model import Work
from workbench.work.selection import select


class Gaps(Struct):
    criteria: list[str] = []
    files: list[str] = []


def coverage_gaps(work: Work, done: Round) -> Gaps:
    served = _criteria_by_file(done)
    if work.plan is None or not served or done.opened.tree != work.change.tree:
        return Gaps()
    known = {criterion.id for criterion in work.criteria}
    gaps = Gaps()
    with_code: set[str] = set()
    for path in work.change.paths:
        criteria = served.get(path, set()) & known
        with_code |= criteria
        if not criteria and path not in done.opened.withheld:
            gaps.files.append(path)
    for criterion in select(work, slice_name=done.opened.slice):
        if criterion.kind == "change" and criterion.id not in with_code:
            gaps.criteria.append(criterion.id)
    return gaps


def _criteria_by_file(done: Round) -> dict[str, set[str]]:
    served: dict[str, set[str]] = {}
    for report in done.reports.values():
        for path, criteria in report.coverage.items():
            served.setdefault(path, set()).update(criteria)
    return served
