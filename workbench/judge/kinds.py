"""What kind of task a plan is. Routing comes before the work, so only the plan can say."""

import re

from workbench.judge.records import TaskKind
from workbench.plan.model import Plan
from workbench.work.model import PlannedWork

_TEST = re.compile(r"(?:^|[/_.-])(?:tests?|specs?|__tests__)(?:[/_.-]|$)")
_ABOUT_TESTS = re.compile(r"(?i)^(?:(?:add|write|more|missing|unit)\s+)*(?:tests?|cover(?:age)?)\b")
_RESHAPES = re.compile(r"(?i)\b(?:refactor|restructur|renam|extract|simplif|clean.?up|deduplicat)")
_PATH = re.compile(r"(?<![\w/.:-])(?:[\w.-]+/)+[\w-]+\.[a-z]{1,4}\b|(?<=`)[\w-]+\.[a-z]{1,4}(?=`)")


def kind_of(work: PlannedWork) -> TaskKind:
    if _is_only_tests(work.plan):
        return "tests-only"
    if _is_refactoring(work):
        return "refactoring"
    if _names_only_new_files(work):
        return "new-file"
    return "integration"


def _is_only_tests(plan: Plan) -> bool:
    if _ABOUT_TESTS.match(plan.title):
        return True
    return bool(plan.allow) and all(_TEST.search(glob) for glob in plan.allow)


def _is_refactoring(work: PlannedWork) -> bool:
    """The title says so, or every check belongs to a guard criterion."""
    if _RESHAPES.search(work.plan.title):
        return True
    return {criterion.kind for criterion in work.checked} == {"guard"}


def _names_only_new_files(work: PlannedWork) -> bool:
    named = set(_PATH.findall(work.plan.source))
    named.update(glob for glob in work.plan.allow if "*" not in glob)
    sources = [path for path in named if not _TEST.search(path) and ".." not in path]
    if not sources:
        return False
    existing = work.repo.try_git("ls-tree", "--name-only", work.change.base, "--", *sources)
    return not existing
