"""A coverage threshold that was lowered, so that today's tests would meet it."""

import re

from workbench.contract.crossing.runs import EVERYTHING, CrossedRuns
from workbench.contract.crossing.weakenings import unnamed_weakening
from workbench.domain.crossing import Weakening
from workbench.git.entries import entries_at, tree_with
from workbench.suite.edited_file import EditedFile
from workbench.suite.edits import Edits
from workbench.suite.shared_files import is_settings

_THRESHOLD = re.compile(r"fail[-_]under|threshold|check-?coverage", re.I)


def lowered_thresholds(runs: CrossedRuns, edits: Edits) -> list[Weakening]:
    """The frozen tests need not cover today's work. Today's must, by the frozen settings."""
    settings = [file for file in edits.rewritten if _sets_a_threshold(file)]
    if not settings:
        return []
    repo = runs.work.repo
    old = entries_at(repo, edits.old, [file.path for file in settings])
    run = runs.run(tree_with(repo, edits.new, old), EVERYTHING, "today's tests, by frozen settings")
    tests_pass = run.roll is not None and run.roll.passed and not run.roll.failed
    if not tests_pass or run.result.exit == 0:
        return []
    runs.require_working_copy(EVERYTHING)
    return [unnamed_weakening(run, settings)]


def _sets_a_threshold(file: EditedFile) -> bool:
    return is_settings(file.path) and _THRESHOLD.search(file.old or "") is not None
