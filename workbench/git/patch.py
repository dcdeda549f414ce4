"""An identity for a change that a squash or a rebase leaves alone."""

import re
from collections.abc import Collection

from workbench.git.repository import Repository, run_git
from workbench.text import digest

_POSITIONS = re.compile(rb"(?m)^(?:index |@@ ).*\n")


def patch_identity(repo: Repository, old: str, new: str, left_out: Collection[str] = ()) -> str:
    """Unlike `git patch-id`, it reads whitespace, and none of the lines around a change."""
    options = ("-r", "-p", "-U0", "--text", "--no-renames", "--diff-algorithm=histogram")
    paths = (f":(exclude,literal){path}" for path in left_out)
    patch = run_git(repo.root, "diff-tree", *options, old, new, "--", ".", *paths)
    return digest(_POSITIONS.sub(b"", patch))[:32]
