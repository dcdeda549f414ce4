"""Find a repository's plans."""

import re

from workbench.errors import BadInput
from workbench.exports import TEXT_MARKER
from workbench.git.repository import Repository
from workbench.plan.read import load_plan
from workbench.store.ledger import recorded_plans

_WHERE_PLANS_LIVE = re.compile(
    r"plan|spec|contract|requirements|tasks|prd|gates\.md|validation|acceptance", re.I
)
_NATIVE_HINT = r"\| *check *\||· *check:"


def find_plans(repo: Repository) -> list[str]:
    """Plans with a ledger, native plans anywhere, and other dialects where plans usually live."""
    recorded = [path for path in recorded_plans(repo) if (repo.root / path).is_file()]
    hinted = repo.files_matching("-i", "--untracked", _NATIVE_HINT, "--", "*.md")
    named = [path for path in repo.files("*.md", "*prd*.json") if _WHERE_PLANS_LIVE.search(path)]
    candidates = {*hinted, *named}.difference(recorded)
    unrecorded = [path for path in candidates if _is_plan(repo, path, path in hinted)]
    return sorted(recorded + unrecorded)


def _is_plan(repo: Repository, path: str, looks_native: bool) -> bool:
    try:
        plan = load_plan(repo.root, path)
    except BadInput:
        return looks_native  # So that its author is told what is wrong with it.
    return bool(plan.criteria) and not plan.source.startswith(TEXT_MARKER)
