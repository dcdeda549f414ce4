"""Make the crossed runs that a verify owes, and put what they showed with each result."""

from workbench.contract.check import CheckRun
from workbench.contract.copies import open_copy
from workbench.contract.crossing.frozen_tests import FrozenTests
from workbench.contract.crossing.rewritten import rewritten_while_red
from workbench.contract.crossing.runs import CopyTrouble, CrossedRuns
from workbench.contract.crossing.then import Then, Versions
from workbench.contract.crossing.todays_tests import BaseResult, TodaysTests
from workbench.contract.kept_tests import tested_tree
from workbench.contract.which_tests import halves_of
from workbench.domain.crossing import Crossing, Excerpt
from workbench.git.entries import has_object
from workbench.plan.model import Criterion
from workbench.progress import Emit
from workbench.runners.roll import Case
from workbench.store.baselines import Baseline, Held
from workbench.store.secrets import redact
from workbench.suite.edits import Edits
from workbench.suite.excerpts import excerpts_of
from workbench.work.model import PlannedWork


def cross(
    work: PlannedWork,
    passed: list[tuple[Criterion, CheckRun]],
    artifacts: dict[str, str],
    emit: Emit,
    afresh: bool = False,
) -> None:
    """`artifacts` are the files that these runs made."""
    versions = Versions(work, halves_of(work), tested_tree(work, artifacts))
    with open_copy(work) as copy:
        for criterion, today in passed:
            runs = CrossedRuns(work, copy, criterion, today, versions.today, emit, afresh)
            crossing = Crossing(len(work.state.baselines.versions))
            try:
                _fill(crossing, runs, versions)
                runs.remember()
            except CopyTrouble as trouble:
                crossing.trouble = str(trouble)
            today.result.crossing = crossing


def _fill(crossing: Crossing, runs: CrossedRuns, versions: Versions) -> None:
    baselines = runs.work.state.baselines
    held = baselines.held(runs.criterion.check_hash)
    # First, since a test that passes at the base shows that the copy can run it.
    at_base, edits = _at_base(runs, versions, held)
    removed: list[Case] = []
    renamed: set[str] = set()
    seen: set[str] = set()
    frozen: set[str] = set()
    for baseline in baselines.for_check(runs.criterion.check_hash):
        then = Then(versions, baseline, held.excused if held else [])
        found = FrozenTests(runs, then).hold()
        removed += found.removed
        renamed |= found.renamed
        frozen.update(case.name for case in then.called)
        for weakening in found.weakened:
            weakening.tests = [redact(name) for name in weakening.tests if name not in seen]
            seen.update(weakening.tests)
            if weakening.tests:
                crossing.weakened.append(weakening)
    crossing.proven = _names(at_base.proven, set())
    crossing.unproven = _names(at_base.unproven, renamed)
    crossing.removed = _names(removed, renamed)
    crossing.rewritten = _names(rewritten_while_red(runs, versions, frozen | seen), set())
    if at_base.hollow and not _is_accepted_as_hollow(held, runs, versions):
        crossing.hollow = True
        crossing.hollow_excerpts = _since_last_proof(runs, versions, edits)


def _at_base(runs: CrossedRuns, versions: Versions, held: Held | None) -> tuple[BaseResult, Edits]:
    is_change = runs.criterion.kind == "change"
    if held is None:
        baseline = Baseline(runs.work.state.baselines.general)
    elif is_change and held.frozen.result and held.frozen.result.passed:
        baseline = Baseline(held.earlier)  # It was added late, and never seen red.
    else:
        baseline = held.frozen
    then = Then(versions, baseline, [])
    tests = TodaysTests(runs, then)
    if not then.edits.files:
        return tests.unchanged(), then.edits
    return tests.cross(versions.base_with_todays_tests, must_be_red=is_change), then.edits


def _is_accepted_as_hollow(held: Held | None, runs: CrossedRuns, versions: Versions) -> bool:
    """That holds while the tests that the person saw are as they were."""
    if held is None or held.accepted is None or not held.may_be_hollow:
        return False
    then = Then(versions, held.accepted, [])
    if then.edits.only_adds:
        return True
    if not then.called or then.edits.may_affect_any_test:
        return False
    return all(
        then.edits.leaves_alone(case) and case.name in runs.passing_today for case in then.called
    )


def _since_last_proof(runs: CrossedRuns, versions: Versions, edits: Edits) -> list[Excerpt]:
    """A test that was written after the freeze has its old text only in an earlier verify."""
    criterion, repo = runs.criterion, runs.work.repo
    for run in reversed(runs.work.state.checks.runs_of(criterion.id, criterion.check_hash)):
        crossing = run.result.crossing
        if crossing and not crossing.objects and has_object(repo, run.tree):
            edits = versions.edits_from(run.tree)
            break
    return excerpts_of(edits.files.values())


def _names(cases: list[Case], left_out: set[str]) -> list[str]:
    return list(dict.fromkeys(redact(case.name) for case in cases if case.name not in left_out))
