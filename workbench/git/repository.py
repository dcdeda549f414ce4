"""A git repository, driven through git's plumbing.

GitPython takes longer to import than most commands take to run, so only `trees` uses it.
"""

import os
import subprocess
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from workbench.errors import BadInput, Incomplete

HOME = ".workbench"
FIXED_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "workbench"), ("EMAIL", "none"), ("DATE", "@1 +0000"))
}
"""For commits that are only scaffolding, and that nobody will see."""
_HOME_FILES = {
    ".gitignore": "/cache/\n/proposed/\n/ledger/.workbench/\n",
    ".gitattributes": "*.jsonl merge=union -text\n",
}
_GIT = ("git", "-c", "core.hooksPath=/dev/null", "-c", "core.quotePath=false")


class GitError(Incomplete):
    pass


class NoRepository(BadInput):
    pass


def run_git(
    cwd: Path, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
) -> bytes:
    try:
        done = subprocess.run(
            [*_GIT, *args],
            cwd=cwd,
            input=stdin,
            capture_output=True,
            env={**os.environ, **env} if env else None,
        )
    except FileNotFoundError as error:
        raise BadInput(f"Could not run git in {cwd}. Check that both exist.") from error
    if done.returncode:
        raise GitError(f"git failed: {os.fsdecode(done.stderr or done.stdout).strip()}")
    return done.stdout


def split_paths(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def join_paths(paths: list[str]) -> bytes:
    return os.fsencode("".join(f"{path}\0" for path in paths))


class Repository:
    def __init__(self, inside: Path) -> None:
        try:
            found = run_git(
                inside,
                *("rev-parse", "--path-format=absolute"),
                *("--show-toplevel", "--git-dir", "--git-common-dir"),
                env={"LC_ALL": "C"},
            )
        except GitError as error:
            if "not a git repository" not in str(error):
                raise BadInput(str(error)) from error
            message = f"{inside} is not in a git repository. Run `git init` first."
            raise NoRepository(message) from error
        self.root, self.git_dir, common = map(Path, os.fsdecode(found).splitlines())
        self.private = common / "workbench"
        """Our folder inside the git directory: no clone receives it, and no reset removes it."""

    def git(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(run_git(self.root, *args, stdin=stdin, env=env)).rstrip("\n")

    def try_git(self, *args: str) -> str | None:
        """Like `git`, but None if the command fails."""
        try:
            return self.git(*args)
        except GitError:
            return None

    def commit_of(self, ref: str) -> str | None:
        return self.try_git("rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")

    def commits_among(self, refs: list[str]) -> list[str]:
        """Those of the refs that name a commit, found with one call to git."""
        refs = [ref for ref in refs if "\n" not in ref]
        asked = os.fsencode("".join(f"{ref}^{{commit}}\n" for ref in refs))
        types = self.git("cat-file", "--batch-check=%(objecttype)", stdin=asked).split("\n")
        return [ref for ref, found in zip(refs, types, strict=False) if found == "commit"]

    def require_commit(self, ref: str) -> str:
        commit = self.commit_of(ref)
        if commit:
            return commit
        raise BadInput(f"{ref} is not a commit here. Give a branch, a tag or a commit hash.")

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.try_git("merge-base", "--is-ancestor", older, newer) is not None

    @cached_property
    def head(self) -> str | None:
        return self.commit_of("HEAD")

    @cached_property
    def empty_tree(self) -> str:
        return self.git("mktree")

    @cached_property
    def branch(self) -> str:
        """The current branch, also during a rebase; `HEAD` when detached."""
        for name in ("rebase-merge/head-name", "rebase-apply/head-name"):
            if (self.git_dir / name).exists():
                return (self.git_dir / name).read_text().strip().removeprefix("refs/heads/")
        return self.try_git("symbolic-ref", "--short", "-q", "HEAD") or "HEAD"

    @cached_property
    def person(self) -> str:
        return self.try_git("config", "user.name") or os.environ.get("USER") or "a person"

    def files(self, *pathspecs: str) -> list[str]:
        """Tracked files, and untracked ones that are not ignored."""
        listing = run_git(self.root, "ls-files", "-zco", "--exclude-standard", "--", *pathspecs)
        return sorted(set(split_paths(listing)))

    def files_matching(self, *args: str) -> list[str]:
        """What `git grep` finds for an extended pattern. In a tree, each is `TREE:PATH`."""
        return (self.try_git("grep", "-lzE", *args) or "").split("\0")[:-1]

    def write_blob(self, content: bytes) -> str:
        return self.git("hash-object", "-w", "--stdin", stdin=content)

    def tracked_files(self) -> set[str]:
        return set(split_paths(run_git(self.root, "ls-files", "-z")))

    def relative(self, path: Path) -> str:
        try:
            return path.resolve().relative_to(self.root).as_posix()
        except ValueError as error:
            raise BadInput(f"{path} is outside the repository. Move it inside.") from error

    def own_path(self, *parts: str) -> Path:
        return own_path(self.root, *parts)

    def prepare_home(self) -> None:
        prepare_home(self.root)


def own_path(root: Path, *parts: str) -> Path:
    """A path under .workbench/, which a cloned repository cannot redirect with a link."""
    path = root.joinpath(HOME, *parts)
    if path.resolve() != path:
        raise BadInput(f"{path} is reached through a link. Replace the link with real files.")
    return path


def prepare_home(root: Path) -> None:
    for name, content in _HOME_FILES.items():
        path = own_path(root, name)
        # An empty one is what a crash or a full disk leaves.
        if not path.exists() or not path.stat().st_size:
            path.parent.mkdir(exist_ok=True)
            path.write_text(content)


def repository_here() -> Repository | None:
    """For the commands that can do without one."""
    try:
        return Repository(Path.cwd())
    except NoRepository:
        return None


def containing(path: Path) -> Repository:
    """The repository of a file, which need not exist."""
    return Repository(next(folder for folder in path.absolute().parents if folder.is_dir()))
