"""Run the checks on other work than today's: an earlier commit's, or someone else's."""

from msgspec import Struct

from workbench.contract.check import CheckRun
from workbench.contract.copies import Copy, open_copy
from workbench.contract.kept_tests import kept_tree, tested_tree
from workbench.contract.run import commands_of, require_approval, run_all, run_here, save_runs
from workbench.contract.which_tests import halves_of, uncommitted_tests
from workbench.domain.criteria import CheckResult
from workbench.errors import Incomplete
from workbench.git.entries import entries_at, tree_with
from workbench.plan.inspections import only_inspects
from workbench.plan.model import Criterion
from workbench.progress import Emit, Notice, ignore
from workbench.runners.probes import LeaveOut
from workbench.runners.roll import Status, red_cases
from workbench.store.events import Ran
from workbench.suite.halves import Halves
from workbench.work.model import PlannedWork


def falsify_at(work: PlannedWork, base: str, emit: Emit, jobs: int = 1) -> Ran:
    """Today's tests on the work of `base`: a commit, or a tree that was merged onto one."""
    today = tested_tree(work)
    crossed = halves_of(work).crossed(work.change.code_of(base), today)
    with open_copy(work) as copy:
        runs = _run(work, copy, _with_protected_files(work, crossed), base, emit, jobs)
        for criterion, run in zip(work.checked, runs, strict=True):
            if _needs_control(criterion, run) or (copy.lacks_files and not run.result.passed):
                _require_green(work, copy, today, criterion)
    name = save_runs(work.repo, runs)
    results = [run.result for run in runs]
    ran = Ran("falsify", name, base, work.contract.hash_as_run, results, at=base)
    ran.tests_of = work.change.tree
    work.ledger.record(ran)
    return ran


class CommitCheck(Struct):
    results: list[CheckResult] = []
    weakened: list[str] = []
    """Frozen tests that fail on this work, and that it changed or removed."""


def check_commit(work: PlannedWork, commit: str, base: str, emit: Emit) -> CommitCheck:
    """What the checks say of someone's work since `base`. The plan's ledger is not told."""
    halves, code = halves_of(work), work.change.code_of(commit)
    theirs = _with_protected_files(work, _with_uncommitted_tests(work, halves, code))
    versions = work.state.baselines.versions
    if versions:
        frozen = kept_tree(work, versions[-1])
    else:
        frozen = _with_uncommitted_tests(work, halves, work.change.code_of(base))
    crossed = halves.crossed(theirs, frozen)
    with open_copy(work) as copy:
        runs = _run(work, copy, theirs, commit, emit, jobs=1)
        found = CommitCheck([run.result for run in runs])
        for criterion, run in zip(work.checked, runs, strict=True):
            if crossed != theirs and run.result.passed and run.roll:
                roll = copy.run(crossed, criterion, LeaveOut(all_but_tests=True)).roll
                found.weakened += [case.name for case in red_cases(roll)]
    return found


def _with_uncommitted_tests(work: PlannedWork, halves: Halves, tree: str) -> str:
    """Ours, wherever that tree has not changed them itself."""
    tests = uncommitted_tests(work, halves)
    there = entries_at(work.repo, tree, [file.path for file in tests])
    ours = {file.path: file.after for file in tests if there[file.path] == file.before}
    return tree_with(work.repo, tree, ours)


def _with_protected_files(work: PlannedWork, tree: str) -> str:
    ours = entries_at(work.repo, work.change.tree, work.protected_files)
    return tree_with(work.repo, tree, {path: entry for path, entry in ours.items() if entry})


def _run(
    work: PlannedWork, copy: Copy, tree: str, origin: str, emit: Emit, jobs: int
) -> list[CheckRun]:
    require_approval(work, commands_of(work.checked, work.config.setup))
    emit(Notice(f"Running in a scratch copy of {origin[:8]}."))
    env = copy.holding(tree, emit, work.repo.commit_of(origin))
    env.leave_out = LeaveOut()
    return run_all(env, work.checked, jobs)


def _needs_control(criterion: Criterion, run: CheckRun) -> bool:
    """A red speaks for itself if a test failed, or if the check only looks at files."""
    if run.result.passed or (run.roll and run.roll.having(Status.FAILED)):
        return False
    return not (only_inspects(criterion.command or "") and run.result.outcome == "fail")


def _require_green(work: PlannedWork, copy: Copy, today: str, criterion: Criterion) -> None:
    """Or else wait for tests that are not written: the runner is there, and finds none."""
    control = copy.run(today, criterion, LeaveOut())
    has_runner = control.roll is not None and not control.roll.having(Status.UNLOADED)
    if control.result.passed or has_runner:
        return
    if work.state.frozen:
        # In the midst of the work, the check may well be red outside the copy too.
        ran, _ = run_here(work, "verify", [criterion], ignore)
        work.ledger.record(ran)
        if ran.not_passing:
            return
    raise Incomplete(copy.trouble(criterion, control))
