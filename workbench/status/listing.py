"""The repository's plans, each with its stage."""

from msgspec import Struct

from workbench.errors import BadInput
from workbench.git.repository import Repository
from workbench.plan.discover import find_plans
from workbench.status.overview import Overview
from workbench.store.ledger import PlanLedger
from workbench.work.active_plan import has_landed, is_active, orphaned_plans
from workbench.work.model import open_planned


class Summary(Struct):
    path: str
    title: str
    stage: str
    next: str = ""
    active: bool = False

    @property
    def is_unreadable(self) -> bool:
        return self.stage == "unreadable"

    @property
    def is_over(self) -> bool:
        return self.stage in ("closed", "landed")


def summarise_plans(repo: Repository) -> list[Summary]:
    """The active ones first, and those that are over last."""
    summaries = []
    for path in (*orphaned_plans(repo), *find_plans(repo)):
        try:
            summaries.append(_summarise(PlanLedger(repo, path)))
        except BadInput as error:
            summaries.append(Summary(path, "", "unreadable", str(error)))
    return sorted(summaries, key=lambda summary: (not summary.active, summary.is_over))


def _summarise(ledger: PlanLedger) -> Summary:
    work = open_planned(ledger)
    path, title = work.plan.path, work.plan.title
    if ledger.state.closed:
        return Summary(path, title, "closed")
    if has_landed(ledger):
        return Summary(path, title, "landed")
    step = Overview(work).next
    return Summary(path, title, step.stage.lower(), step.text, is_active(ledger))
