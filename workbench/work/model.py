"""A change, its ledger and its plan, as a step receives them."""

from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from workbench.domain.blockers import Blocker
from workbench.domain.criteria import Contract
from workbench.errors import BadInput
from workbench.git.change import Change
from workbench.git.repository import Repository
from workbench.plan.model import Criterion, Plan
from workbench.plan.read import load_plan
from workbench.store.config import RepositoryConfig, repository_config
from workbench.store.ledger import ChangeLedger, Ledger, PlanLedger
from workbench.store.state import State
from workbench.work.current_change import current_change
from workbench.work.naming import plan_argument
from workbench.work.terms import contract_of, hash_protected_files


class Work(Struct, frozen=True, dict=True):
    """Only its ledger moves on. To see later edits to the plan or the code, open it again.

    A function that needs just one of the three parts takes that part instead.
    """

    ledger: Ledger
    config: RepositoryConfig
    plan: Plan | None
    given_change: Change | None = None

    @property
    def repo(self) -> Repository:
        return self.ledger.repo

    @property
    def state(self) -> State:
        return self.ledger.state

    @cached_property
    def change(self) -> Change:
        """Unless one was given, the working tree's. Hashing that is slow, so it waits for a use."""
        return self.given_change or current_change(self.ledger, self.config.target)

    @cached_property
    def plan_argument(self) -> str | None:
        """What a suggested command must add so as to mean this plan, if anything."""
        return plan_argument(self.ledger) if isinstance(self.ledger, PlanLedger) else None

    def addressed(self, blockers: list[Blocker]) -> list[Blocker]:
        """With commands that act on this work, even where other plans lie about."""
        return [blocker.naming_plan(self.plan_argument) for blocker in blockers]

    @property
    def criteria(self) -> list[Criterion]:
        """The plan's, with those that a person marked as guard criteria."""
        if self.plan is None:
            return []
        if not self.state.has_marked_guards:
            return self.plan.criteria
        return [self._as_marked(criterion) for criterion in self.plan.criteria]

    @property
    def checked(self) -> list[Criterion]:
        """The criteria that have a command."""
        return [criterion for criterion in self.criteria if criterion.command]

    def _as_marked(self, criterion: Criterion) -> Criterion:
        if self.state.is_marked_as_guard(criterion.id, criterion.check_hash):
            return replace(criterion, kind="guard")
        return criterion


class PlannedWork(Work, frozen=True, dict=True):
    """For the steps that need a contract: falsify, freeze, verify and assess."""

    ledger: PlanLedger
    plan: Plan

    @cached_property
    def protected_files(self) -> dict[str, str]:
        return hash_protected_files(self.plan, self.ledger)

    @property
    def contract(self) -> Contract:
        """As the plan states it today, frozen or not."""
        return contract_of(self.plan, self.criteria, self.protected_files, self.config)


def open_planned(ledger: PlanLedger) -> PlannedWork:
    return PlannedWork(ledger, repository_config(ledger.repo), read_plan(ledger))


def open_unplanned(repo: Repository) -> Work:
    """The current branch's change, with no plan."""
    return Work(ChangeLedger(repo), repository_config(repo), plan=None)


def read_plan(ledger: PlanLedger) -> Plan:
    path = ledger.plan
    if ledger.state.frozen and not ledger.plan_exists:
        raise BadInput(
            f"{path} is frozen, and gone. If it was renamed, run `workbench mv {path} NEW`; "
            f"if it is abandoned, `workbench close {path}`."
        )
    return load_plan(ledger.repo.root, path)
