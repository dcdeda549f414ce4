"""How a command that we suggest must name its plan."""

import os
from pathlib import Path

from workbench.store.ledger import PlanLedger, recorded_plans
from workbench.work.active_plan import chosen_plan


def plan_argument(ledger: PlanLedger) -> str | None:
    """Its path from here; or None if a command that names no plan is sure to mean this one."""
    if _is_the_only_one_meant(ledger):
        return None
    root, here = ledger.repo.root, Path.cwd()
    path = os.path.relpath(root / ledger.plan, here if here.is_relative_to(root) else root)
    return f"./{path}" if path.startswith("-") else path


def _is_the_only_one_meant(ledger: PlanLedger) -> bool:
    chosen = chosen_plan(ledger.repo)
    if chosen:
        return chosen == ledger.plan
    recorded = recorded_plans(ledger.repo)
    if recorded:
        return recorded == [ledger.plan]
    from workbench.plan.discover import find_plans

    return find_plans(ledger.repo) == [ledger.plan]
