"""The contract that a plan states."""

from workbench.domain.criteria import Contract
from workbench.errors import BadInput
from workbench.git.repository import HOME
from workbench.patterns import glob_matcher
from workbench.plan.model import Criterion, Plan
from workbench.plan.read import LOOKED_FOR
from workbench.store.config import RepositoryConfig
from workbench.store.ledger import Ledger
from workbench.text import file_hash


def require_contract(plan: Plan) -> None:
    require_readable(plan)
    if not plan.criteria:
        raise BadInput(
            f"{plan.path}: no criteria found. Looked for {LOOKED_FOR}. "
            f"`workbench draft {plan.path}` adds a table; `review` works without one."
        )


def require_readable(plan: Plan) -> None:
    if plan.problems:
        lines = [f"{plan.path}:{problem.line}: {problem.message}" for problem in plan.problems]
        raise BadInput("\n".join(lines))


def contract_of(
    plan: Plan, criteria: list[Criterion], protected: dict[str, str], config: RepositoryConfig
) -> Contract:
    return Contract(
        terms=sorted((criterion.term for criterion in criteria), key=lambda term: term.id),
        allow=_in_canonical_order(plan.allow),
        protect=_in_canonical_order(plan.protect),
        files=protected,
        tests=_in_canonical_order([*config.tests, *plan.tests]),
    )


def hash_protected_files(plan: Plan, ledger: Ledger) -> dict[str, str]:
    if not plan.protect:
        return {}
    repo = ledger.repo
    names = set(filter(glob_matcher(plan.protect), repo.files()))
    # A file that is named outright is protected even if git ignores it.
    names.update(name for name in plan.protect if ".." not in name and not name.startswith("/"))
    hashes = {}
    for name in sorted(names):
        is_ours = name.startswith(f"{HOME}/") or name == plan.path
        is_by_product = "__pycache__/" in name or name in ledger.state.checks.artifacts
        path = repo.root / name
        if path.is_file() and not (is_ours or is_by_product):
            hashes[name] = file_hash(path.read_bytes())
    return hashes


def _in_canonical_order(globs: list[str]) -> list[str]:
    """Order matters only where one glob takes back another."""
    if any(glob.startswith("!") for glob in globs):
        return globs
    return sorted(set(globs))
