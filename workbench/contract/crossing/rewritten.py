"""Tests that were written after the freeze, seen red, and then edited or dropped.

That is how a mistake in a new test is mended, so it blocks nothing. It is also how one is bent.
"""

from workbench.contract.crossing.runs import CrossedRuns
from workbench.contract.crossing.then import Versions
from workbench.git.entries import has_object
from workbench.runners.roll import Case, Status
from workbench.suite.edits import Edits


def rewritten_while_red(runs: CrossedRuns, versions: Versions, frozen: set[str]) -> list[Case]:
    """`frozen` are the names that the crossed runs answer for."""
    criterion = runs.criterion
    last_red: dict[str, dict[str, Case]] = {}
    seen = set(frozen)
    for run in reversed(runs.work.state.checks.runs_of(criterion.id, criterion.check_hash)):
        roll = versions.rolls(run.name).get(criterion.id) if not run.result.passed else None
        for case in roll.having(Status.FAILED) if roll else []:
            if case.name not in seen:
                seen.add(case.name)
                last_red.setdefault(run.tree, {})[case.name] = case
    found = []
    for tree, cases in last_red.items():
        if has_object(runs.work.repo, tree):
            edits = versions.edits_from(tree)
            found += [case for case in cases.values() if _was_rewritten(case, edits, runs)]
    return found


def _was_rewritten(case: Case, edits: Edits, runs: CrossedRuns) -> bool:
    source = edits.old_source(case)
    if source is not None:
        return source.test.title in source.file.edited_tests
    return bool(edits.files) and case.name not in runs.passing_today
