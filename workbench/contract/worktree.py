"""Run checks on an earlier commit, with today's protected tests laid over it."""

import contextlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from threading import Event
from typing import Literal

from workbench.contract.check import CheckEnv, run_script
from workbench.contract.run import commands_of, outputs_of, require_approval, run_all
from workbench.contract.workspace import Workspace
from workbench.domain.criteria import CheckResult
from workbench.errors import Incomplete
from workbench.git.repository import HOME, Repository, run_git
from workbench.plan.model import Criterion
from workbench.progress import CheckStarted, Emit, Notice
from workbench.store.events import Ran

_SET_UP = f"Set `setup` in {HOME}/config.yaml to a command that prepares a fresh checkout."
_NO_PROGRAM = re.compile(r"(\S+): (?:command not found|not found|No such file or directory)$", re.M)
_NO_MODULE = re.compile(
    r"No module named '?(\w+)|Cannot find (?:module|package) '(\w[\w-]*|@[^']+)"
)


@contextlib.contextmanager
def temporary_worktree(repo: Repository, commit: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="workbench-", ignore_cleanup_errors=True) as folder:
        path = Path(folder).resolve() / repo.root.name
        repo.git("worktree", "add", "--quiet", "--detach", str(path), commit)
        try:
            yield path
        finally:
            repo.try_git("worktree", "remove", "--force", str(path))


def run_setup(work: Workspace, bench: CheckEnv) -> None:
    if work.config.setup is None:
        return
    bench.emit(CheckStarted("setup", work.config.setup))
    finished = run_script(bench, "setup", work.config.setup)
    if finished.exit != 0:
        last = finished.output.rstrip().rpartition("\n")[2]
        raise Incomplete(f"The setup command failed: {last}\nMend it in {HOME}/config.yaml.")


def run_at(
    work: Workspace,
    step: Literal["falsify", "retest"],
    base: str,
    criteria: list[Criterion],
    emit: Emit,
    jobs: int = 1,
) -> Ran:
    name, results = _run_in_worktree(work, base, criteria, emit, jobs)
    ran = Ran(step, name, base, work.contract_as_run, results, at=base)
    _require_tools(work, ran)
    work.record(ran)
    return ran


def check_commit(work: Workspace, commit: str, emit: Emit) -> list[CheckResult]:
    """What the checks say of someone's work. The plan's ledger is not told."""
    return _run_in_worktree(work, commit, work.checked, emit, 1)[1]


def _run_in_worktree(
    work: Workspace, base: str, criteria: list[Criterion], emit: Emit, jobs: int
) -> tuple[str, list[CheckResult]]:
    """`base` is a commit, or a tree that was merged onto the frozen one."""
    require_approval(work, commands_of(criteria, work.config.setup))
    commit = work.repo.commit_of(base)
    emit(Notice(f"Running in a temporary worktree of {base[:8]}."))
    with temporary_worktree(work.repo, commit or "HEAD") as root:
        if commit is None:
            run_git(root, "read-tree", "-u", "--reset", base)
        for name in work.protected_files:
            lay_over(work.repo.root / name, root / name, root)
        log = root.with_name(root.name + ".imports")
        bench = CheckEnv(root, work.config.timeout, emit, Event())
        run_setup(work, bench)
        bench.env = _watching_imports(log)
        name, results = run_all(work, bench, [each for each in criteria if each.command], jobs)
        imported = log.read_text(errors="replace").splitlines() if log.exists() else []
    named = re.compile(re.escape(f"{work.repo.root}/") + r"[\w./-]+")
    mentioned = [path for text in outputs_of(work, name).values() for path in named.findall(text)]
    ours = set(work.repo.files())
    for path in map(Path, dict.fromkeys([*imported, *mentioned])):
        if not path.is_relative_to(root) and _is_copy_of_ours(path, work.repo.root, ours):
            raise Incomplete(
                f"The checks loaded {path}, outside the worktree, so they did not test "
                f"{base[:8]}. An editable install does this. {_SET_UP}"
            )
    return name, results


def lay_over(source: Path, target: Path, root: Path) -> None:
    if not target.parent.resolve().is_relative_to(root):
        raise Incomplete(f"{source} lies behind a link at that commit. Choose another commit.")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    shutil.copy(source, target)


def _watching_imports(log: Path) -> dict[str, str]:
    probe = str(Path(__file__).with_name("probe"))
    search = os.pathsep.join(filter(None, [probe, os.environ.get("PYTHONPATH")]))
    return {**os.environ, "PYTHONPATH": search, "WORKBENCH_IMPORT_LOG": str(log)}


def _require_tools(work: Workspace, ran: Ran) -> None:
    """A red counts only if the check's tools were there to run."""
    ours, outputs = set(work.repo.files()), outputs_of(work, ran.run)
    names = {Path(part).stem for path in ours for part in path.split("/")}
    for result in (result for result in ran.results if result.outcome != "pass"):
        output = outputs.get(result.id, "")
        programs = _NO_PROGRAM.findall(output) if result.outcome == "broken" else []
        missing = [name for name in programs if not _is_ours(name, ours)] + [
            name
            for pair in _NO_MODULE.findall(output)
            for name in pair
            if name and name not in names
        ]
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
