"""Whether a run in a temporary worktree really tested the code that was there."""

import os
import re
from pathlib import Path

from workbench.domain.criteria import CheckResult
from workbench.errors import Incomplete
from workbench.git.repository import Repository
from workbench.store.config import CONFIG

_SET_UP = f"Set `setup` in {CONFIG} to a command that prepares a fresh checkout."
_NO_PROGRAM = re.compile(r"(\S+): (?:command not found|not found|No such file or directory)$", re.M)
_NO_MODULE = re.compile(
    r"No module named '?(\w+)|Cannot find (?:module|package) '(\w[\w-]*|@[^']+)"
)


def logging_imports(log: Path) -> dict[str, str]:
    """An environment in which every Python lists the files that it imported."""
    search_path = str(Path(__file__).with_name("probe"))
    if os.environ.get("PYTHONPATH"):
        search_path += os.pathsep + os.environ["PYTHONPATH"]
    return {**os.environ, "PYTHONPATH": search_path, "WORKBENCH_IMPORT_LOG": str(log)}


def require_isolated(
    repo: Repository, worktree: Path, base: str, log: Path, outputs: dict[str, str]
) -> None:
    """The checks must have loaded none of the project's files from outside the worktree."""
    loaded = log.read_text(errors="replace").splitlines() if log.exists() else []
    in_checkout = re.compile(re.escape(f"{repo.root}/") + r"[\w./-]+")
    for output in outputs.values():
        loaded += in_checkout.findall(output)
    ours = set(repo.files())
    for path in map(Path, dict.fromkeys(loaded)):
        if not path.is_relative_to(worktree) and _is_copy_of_ours(path, repo.root, ours):
            raise Incomplete(
                f"The checks loaded {path}, outside the worktree, so they did not test "
                f"{base[:8]}. An editable install does this. {_SET_UP}"
            )


def require_tools(repo: Repository, reds: list[CheckResult], outputs: dict[str, str]) -> None:
    """A red counts only if the check's tools were there to run. The work's own may be missing."""
    ours = set(repo.files())
    our_modules = {Path(part).stem for path in ours for part in path.split("/")}
    for result in reds:
        output = outputs.get(result.id, "")
        missing = []
        if result.outcome == "broken":
            missing += [name for name in _NO_PROGRAM.findall(output) if not _is_ours(name, ours)]
        modules = [python or node for python, node in _NO_MODULE.findall(output)]
        missing += [name for name in modules if name not in our_modules]
        if missing:
            raise Incomplete(f"{result.id}: {missing[0]} is missing in the worktree. {_SET_UP}")


def _is_ours(name: str, ours: set[str]) -> bool:
    name = os.path.normpath(name)
    return any(f"/{name}/" in f"/{path}/" for path in ours)


def _is_copy_of_ours(path: Path, root: Path, ours: set[str]) -> bool:
    if path.is_relative_to(root):
        return path.relative_to(root).as_posix() in ours
    tails = ("/".join(path.parts[start:]) for start in range(1, len(path.parts) - 1))
    return any(tail in ours or f"src/{tail}" in ours for tail in tails)
