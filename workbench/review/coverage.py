"""Criteria with no code, and code with no criterion, as the spec reviewer mapped them."""

from msgspec import Struct

from workbench.contract.workspace import Workspace
from workbench.git.file_changes import changes_between
from workbench.store.state import Round


class Gaps(Struct):
    criteria: list[str] = []
    files: list[str] = []


def coverage_gaps(work: Workspace, done: Round) -> Gaps:
    served: dict[str, set[str]] = {}
    for report in done.reports.values():
        for path, names in report.coverage.items():
            served.setdefault(path, set()).update(names)
    if not served or done.opened.tree != work.tree:
        return Gaps()
    known = {criterion.id for criterion in work.criteria}
    changed = [change.path for change in changes_between(work.repo, work.base_tree, work.tree)]
    met = {name for path in changed for name in served.get(path, ())}
    return Gaps(
        [
            c.id
            for c in work.select(slice_name=done.opened.slice)
            if c.kind == "change" and c.id not in met
        ],
        [p for p in changed if not known & served.get(p, set()) and p not in done.opened.withheld],
    )
