"""The repository's plans, each with its stage."""

from msgspec import Struct

from workbench.contract.plans import has_landed, is_active, orphaned_plans
from workbench.contract.workspace import Workspace
from workbench.errors import BadInput
from workbench.git.repository import Repository
from workbench.plan.discover import find_plans
from workbench.status.overview import Overview


class Summary(Struct):
    path: str
    title: str
    stage: str
    next: str = ""
    active: bool = False


def summarise_plans(repo: Repository) -> list[Summary]:
    summaries = [_summarise(repo, path) for path in (*orphaned_plans(repo), *find_plans(repo))]
    return sorted(summaries, key=lambda each: (not each.active, each.stage in ("closed", "landed")))


def _summarise(repo: Repository, path: str) -> Summary:
    try:
        work = Workspace(repo, path)
        if work.state.closed or has_landed(work):
            return Summary(path, work.plan.title, "closed" if work.state.closed else "landed")
        step = Overview(work).next
        return Summary(path, work.plan.title, step.stage.lower(), step.text, is_active(work))
    except BadInput as error:
        return Summary(path, "", "unreadable", str(error))
