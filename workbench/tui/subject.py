"""What a screen is open on: a plan, or the branch's change when there is none."""

import posixpath
from typing import TYPE_CHECKING

from msgspec import Struct

from workbench.errors import Refused
from workbench.files import read_text
from workbench.git.repository import Repository
from workbench.markdown import Document, scan
from workbench.text import canonical
from workbench.tui.memory import Memory, recall
from workbench.tui.names import ViewName

if TYPE_CHECKING:
    from workbench.store.ledger import Ledger
    from workbench.work.model import PlannedWork, Work

NO_PLAN = "There is no plan. `workbench new TITLE` starts one."
_FIRST_LINES = 300


class Subject(Struct, frozen=True):
    repo: Repository
    plan: str | None

    @property
    def title(self) -> str:
        if self.plan:
            return posixpath.basename(self.plan)
        return self.repo.branch

    def open(self) -> "Work":
        """The work as it is now."""
        from workbench.store.ledger import PlanLedger
        from workbench.work.model import open_planned, open_unplanned

        # A repository remembers its branch and HEAD, which may have moved.
        repo = Repository(self.repo.root)
        if self.plan is None:
            return open_unplanned(repo)
        return open_planned(PlanLedger(repo, self.plan))

    def open_ledger(self) -> "Ledger":
        """This works even while the plan or the settings cannot be read."""
        from workbench.store.ledger import ChangeLedger, PlanLedger

        repo = Repository(self.repo.root)
        return ChangeLedger(repo) if self.plan is None else PlanLedger(repo, self.plan)


def require_plan(work: "Work") -> "PlannedWork":
    from workbench.work.model import PlannedWork

    if not isinstance(work, PlannedWork):
        raise Refused(NO_PLAN)
    return work


class Opening(Struct):
    """Just enough for the first frame. The rest is read once that is on screen."""

    subject: Subject
    key: str
    """The ledger's key, under which the memory is kept."""
    memory: Memory
    start: Document | None = None
    """The plan's first lines."""


def plan_opening(repo: Repository, path: str) -> Opening:
    memory = recall(repo, path)
    wanted = memory.cursors.get(ViewName.PLAN, 0) + _FIRST_LINES
    lines = canonical(read_text(repo.root / path, path)).split("\n", wanted)[:wanted]
    return Opening(Subject(repo, path), path, memory, scan("\n".join(lines)))


def change_opening(repo: Repository) -> Opening:
    from workbench.store.ledger import ChangeLedger

    key = ChangeLedger(repo).key
    memory = recall(repo, key)
    memory.view = ViewName.DIFF
    return Opening(Subject(repo, None), key, memory)
