"""Where the diff under review starts."""

from workbench.git.repository import FIXED_IDENTITY, Repository


def target_refs(repo: Repository, configured: str | None) -> list[str]:
    """The branch that work lands on: local and remote, where they exist."""
    default = repo.try_git("symbolic-ref", "--short", "-q", "refs/remotes/origin/HEAD")
    names = [configured] if configured else [default, "main", "master", "trunk"]
    for name in filter(None, names):
        local = name.removeprefix("origin/")
        if found := [ref for ref in (local, f"origin/{local}") if repo.commit_of(ref)]:
            return found
    return []


def diff_base(repo: Repository, frozen_at: str | None, target: str | None) -> str:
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
        fork = _end_of_own_work(repo, frozen_at, shared, f"origin/{repo.branch}" in others)
    if fork == frozen_at:
        return shared
    if fork in (None, shared):
        return frozen_at
    return _with_their_changes(repo, frozen_at, str(fork), shared) or frozen_at


def _end_of_own_work(repo: Repository, frozen_at: str, shared: str, on_target: bool) -> str:
    """Work committed to the target after the freeze is still this plan's to answer for."""
    history = repo.try_git("reflog", "show", "--format=%H", repo.branch, "--") or ""
    start = shared if on_target else history.rpartition("\n")[2]
    if not (start and repo.is_ancestor(frozen_at, start) and repo.is_ancestor(start, shared)):
        return frozen_at
    me = (repo.try_git("var", "GIT_AUTHOR_IDENT") or "").partition("<")[2].partition(">")[0]
    mine = repo.git("rev-list", "-1", "-F", f"--author=<{me}>", f"{frozen_at}..{start}")
    return mine or frozen_at


def _with_their_changes(repo: Repository, frozen_at: str, fork: str, shared: str) -> str | None:
    """The frozen tree with the changes from `fork` to `shared` merged in, if they merge."""
    ours = repo.git(
        *("commit-tree", "--no-gpg-sign", "-m", "base", "-p", fork, f"{frozen_at}^{{tree}}"),
        env=FIXED_IDENTITY,
    )
    return repo.try_git("merge-tree", "--write-tree", ours, shared)
