"""Run checks on any tree, in a scratch copy."""

import contextlib
import shutil
from collections.abc import Iterator
from threading import Event

from msgspec.structs import replace

from workbench.contract.check import CheckEnv, CheckRun, run_check, run_script
from workbench.contract.outcome import last_line
from workbench.contract.run import commands_of, require_approval
from workbench.errors import Incomplete
from workbench.plan.model import Criterion
from workbench.progress import CheckStarted, Emit, ignore
from workbench.runners.probes import LeaveOut
from workbench.scratch.copy import ScratchCopy, scratch_copy
from workbench.scratch.environment import environment_for
from workbench.scratch.ignored import make_way_for
from workbench.scratch.linters import without_linters
from workbench.store.config import CONFIG
from workbench.text import listed
from workbench.work.model import PlannedWork


class Copy:
    """The folder is made at the first run, if there is one."""

    def __init__(self, work: PlannedWork, stack: contextlib.ExitStack) -> None:
        self._work = work
        self._stack = stack
        self._scratch: ScratchCopy | None = None

    def holding(self, tree: str, emit: Emit = ignore, head: str | None = None) -> CheckEnv:
        """`head` is the commit that git there takes for HEAD, if it is not ours."""
        work, setup = self._work, self._work.config.setup
        require_approval(work, commands_of([], setup))
        if self._scratch is None:
            self._scratch = self._stack.enter_context(scratch_copy(work.repo, setup is None))
        scratch = self._scratch
        scratch.check_out(tree, head or work.repo.head)
        plan = scratch.root / work.plan.path
        if not plan.is_symlink() and make_way_for(plan, scratch.root):
            shutil.copy(work.repo.root / work.plan.path, plan)
        variables = environment_for(work.repo.root, scratch.root, scratch.folder, setup is None)
        variables["CARGO_TARGET_DIR"] = str(scratch.build_folder)
        env = CheckEnv(scratch.root, work.config.timeout, emit, Event(), variables, scratch.folder)
        run_setup(setup, env)
        return env

    def run(self, tree: str, criterion: Criterion, leave_out: LeaveOut) -> CheckRun:
        env = self.holding(tree)
        env.leave_out = leave_out
        if leave_out.all_but_tests:
            criterion = replace(criterion, command=without_linters(criterion.command or ""))
        return run_check(env, criterion)

    @property
    def lacks_files(self) -> bool:
        return bool(self._too_large)

    @property
    def _too_large(self) -> list[str]:
        if self._scratch is None or self._scratch.ignored is None:
            return []
        return self._scratch.ignored.too_large

    def trouble(self, criterion: Criterion, control: CheckRun) -> str:
        """For a check that is not green there on today's work and today's tests."""
        message = (
            f"{criterion.id} is not green in a scratch copy of today's work, so its reds there "
            f"prove nothing: {control.result.line.rstrip('.')}."
        )
        if self._too_large:
            message += f" Too large to copy: {listed(self._too_large)}."
        return f"{message} Set `setup` in {CONFIG} to a command that prepares a fresh checkout."


@contextlib.contextmanager
def open_copy(work: PlannedWork) -> Iterator[Copy]:
    with contextlib.ExitStack() as stack:
        yield Copy(work, stack)


def run_setup(setup: str | None, env: CheckEnv) -> None:
    if setup is None:
        return
    env.emit(CheckStarted("setup", setup))
    finished = run_script(env, "setup", setup)
    if finished.exit != 0:
        said = last_line(finished.output)
        raise Incomplete(f"The setup command failed: {said}\nMend it in {CONFIG}.")
