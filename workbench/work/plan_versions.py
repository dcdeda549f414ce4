"""A plan's earlier wordings, kept as git blobs."""

from workbench.git.repository import Repository
from workbench.plan.model import Plan


def store_plan(repo: Repository, plan: Plan) -> str:
    return repo.write_blob(plan.source.encode())


def stored_plan(repo: Repository, blob: str) -> str | None:
    """None where git has not got it: a clone has only the versions that were committed."""
    text = repo.try_git("cat-file", "blob", "--end-of-options", blob)
    return f"{text}\n" if text else None
