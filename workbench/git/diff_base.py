"""Where the diff under review starts."""

from workbench.git.repository import FIXED_IDENTITY, Repository

_USUAL_TARGETS = ("main", "master", "trunk")


def target_refs(repo: Repository, configured: str | None) -> list[str]:
    """The branch that work lands on: local and remote, where they exist."""
    names = [configured] if configured else _likely_targets(repo)
    for name in names:
        local = name.removeprefix("origin/")
        found = repo.commits_among([local, f"origin/{local}"])
        if found:
            return found
    return []


def _likely_targets(repo: Repository) -> list[str]:
    default = repo.try_git("symbolic-ref", "--short", "-q", "refs/remotes/origin/HEAD")
    return [default, *_USUAL_TARGETS] if default else list(_USUAL_TARGETS)


def branch_base(repo: Repository, target: str | None) -> str:
    """Where this branch left the target; with no target, HEAD."""
    targets = target_refs(repo, target)
    fork = repo.try_git("merge-base", "HEAD", *targets) if targets else None
    return fork or repo.head or repo.empty_tree


def frozen_base(repo: Repository, frozen_at: str | None, target: str | None) -> str:
    """The frozen commit plus whatever a rebase or merge has brought in since, as a tree-ish.

    In doubt this stays behind: a longer diff is a nuisance, a shorter one hides work.
    """
    if frozen_at is None:
        return repo.empty_tree
    if frozen_at == repo.head:
        return frozen_at
    others = [ref for ref in target_refs(repo, target) if ref != repo.branch]
    shared = repo.try_git("merge-base", "HEAD", *others) if others else None
    if not repo.commit_of(frozen_at):
        # A rebase dropped the commit, and this clone never had it.
        return shared or repo.empty_tree
    if shared is None or repo.is_ancestor(shared, frozen_at):
        return frozen_at
    fork = repo.try_git("merge-base", frozen_at, shared)
    if fork == frozen_at:
        on_target = f"origin/{repo.branch}" in others
        fork = _end_of_own_work(repo, frozen_at, shared, on_target)
    if fork == frozen_at:
        return shared
    if fork is None or fork == shared:
        return frozen_at
    return _with_their_changes(repo, frozen_at, fork, shared) or frozen_at


def _end_of_own_work(repo: Repository, frozen_at: str, shared: str, on_target: bool) -> str:
    """Work committed to the target after the freeze is still this plan's to answer for."""
    start = shared if on_target else _where_branch_began(repo)
    if not (start and repo.is_ancestor(frozen_at, start) and repo.is_ancestor(start, shared)):
        return frozen_at
    identity = repo.try_git("var", "GIT_AUTHOR_IDENT") or ""
    email = identity.partition("<")[2].partition(">")[0]
    latest_own = repo.git("rev-list", "-1", "-F", f"--author=<{email}>", f"{frozen_at}..{start}")
    return latest_own or frozen_at


def _where_branch_began(repo: Repository) -> str:
    newest_first = repo.try_git("reflog", "show", "--format=%H", repo.branch, "--") or ""
    return newest_first.rpartition("\n")[2]


def _with_their_changes(repo: Repository, frozen_at: str, fork: str, shared: str) -> str | None:
    """The frozen tree with the changes from `fork` to `shared` merged in, if they merge."""
    arguments = ["--no-gpg-sign", "-m", "base", "-p", fork, f"{frozen_at}^{{tree}}"]
    ours = repo.git("commit-tree", *arguments, env=FIXED_IDENTITY)
    return repo.try_git("merge-tree", "--write-tree", ours, shared)
