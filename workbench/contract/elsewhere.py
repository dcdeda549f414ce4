"""Run the checks on other work than today's: an earlier commit's, or someone else's."""

from workbench.contract.check import CheckRun
from workbench.contract.copies import Copy, open_copy
from workbench.contract.kept_tests import halves_of, tested_tree
from workbench.contract.run import commands_of, require_approval, run_all, save_runs
from workbench.domain.criteria import CheckResult
from workbench.errors import Incomplete
from workbench.git.entries import entries_at, tree_with
from workbench.git.file_changes import changes_between
from workbench.plan.inspections import only_inspects
from workbench.plan.model import Criterion
from workbench.progress import Emit, Notice
from workbench.runners.probes import LeaveOut
from workbench.runners.roll import Status
from workbench.store.events import Ran
from workbench.work.model import PlannedWork


def falsify_at(work: PlannedWork, base: str, emit: Emit, jobs: int = 1) -> Ran:
    """Today's tests on the work of `base`: a commit, or a tree that was merged onto one."""
    today = tested_tree(work)
    crossed = halves_of(work).crossed(work.change.code_of(base), today)
    with open_copy(work) as copy:
        runs = _run(work, copy, _with_protected_files(work, crossed), base, emit, jobs)
        for criterion, run in zip(work.checked, runs, strict=True):
            if _needs_control(criterion, run) or (copy.lacks_files and not run.result.passed):
                _require_green(copy, today, criterion)
    name = save_runs(work.repo, runs)
    results = [run.result for run in runs]
    ran = Ran("falsify", name, base, work.contract.hash_as_run, results, at=base)
    ran.tests_of = work.change.tree
    work.ledger.record(ran)
    return ran


def check_commit(work: PlannedWork, commit: str, emit: Emit) -> list[CheckResult]:
    """What the checks say of someone's work. The plan's ledger is not told.

    The tests are ours, with any that they added, so that nobody wins by editing a test.
    """
    theirs = work.change.code_of(commit)
    crossed = halves_of(work).crossed(theirs, tested_tree(work))
    undone = changes_between(work.repo, crossed, theirs)
    added = {file.path: file.after for file in undone if file.status == "A"}
    tree = _with_protected_files(work, tree_with(work.repo, crossed, added))
    with open_copy(work) as copy:
        return [run.result for run in _run(work, copy, tree, commit, emit, jobs=1)]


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


def _require_green(copy: Copy, today: str, criterion: Criterion) -> None:
    """Or else wait for tests that are not written: the runner is there, and finds none."""
    control = copy.run(today, criterion, LeaveOut())
    has_runner = control.roll is not None and not control.roll.having(Status.UNLOADED)
    if not (control.result.passed or has_runner):
        raise Incomplete(copy.trouble(criterion, control))
