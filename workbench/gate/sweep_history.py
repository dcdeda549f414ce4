"""What landed on a branch: each commit against its first parent, so that a merge is one change."""

import re

from msgspec import Struct

from workbench.errors import Incomplete
from workbench.git.file_changes import parse_changes
from workbench.git.repository import Repository

LONGEST_SERIES = 100
"""The most commits in which one signed change may land."""
# In the output of `diff-tree --stdin -z`, the commit that heads a list of changes.
_COMMIT = re.compile(r"(?:^|(?<=\0))([0-9a-f]{40,64})\0(?=:)")


class Versions(Struct, gc=False):
    """A file's mode and blob on each side of a change; empty where there is no such file."""

    before: str
    after: str


class Landing(Struct):
    commit: str
    parent: str
    """The empty tree, for a root commit."""
    is_root: bool
    time: int
    files: dict[str, Versions] = {}
    """Those that it changed, by path."""


def read_history(repo: Repository, tip: str, since: float) -> list[Landing]:
    """Oldest first, from early enough to hold all of a series that ends after `since`."""
    listing = repo.git("rev-list", "--first-parent", "--reverse", "--timestamp", "--parents", tip)
    landings = [_parse_landing(repo, line) for line in listing.split("\n")]
    recent = [index for index, landing in enumerate(landings) if landing.time >= since]
    if not recent:
        return []
    if recent[0] == 0 and repo.try_git("rev-parse", "--is-shallow-repository") == "true":
        raise Incomplete("This shallow clone ends after that date. Run `git fetch --unshallow`.")
    history = landings[max(recent[0] - LONGEST_SERIES, 0) :]
    raw_changes = _raw_changes(repo, history)
    for landing in history:
        for change in parse_changes(raw_changes.get(landing.commit, "")):
            landing.files[change.path] = Versions(change.before, change.after)
    return history


def _parse_landing(repo: Repository, line: str) -> Landing:
    time, commit, *parents = line.split()
    parent = parents[0] if parents else repo.empty_tree
    return Landing(commit, parent, is_root=not parents, time=int(time))


def _raw_changes(repo: Repository, history: list[Landing]) -> dict[str, str]:
    """By commit, from one call to git. A commit that changed nothing is left out."""
    requests = []
    for landing in history:
        if landing.is_root:
            requests.append(f"{landing.commit}\n")
        else:
            requests.append(f"{landing.commit} {landing.parent}\n")
    options = ("--stdin", "--root", "-r", "-z", "--raw", "--no-renames")
    output = repo.git("diff-tree", *options, stdin="".join(requests).encode())
    parts = _COMMIT.split(output)
    commits = parts[1::2]
    changes = parts[2::2]
    return dict(zip(commits, changes, strict=True))
