"""What kind of task a plan is. Routing comes before the work, so only the plan can say."""

import re

from workbench.judge.records import TaskKind
from workbench.work.model import PlannedWork

_TEST = re.compile(r"(?:^|[/_.-])(?:tests?|specs?|__tests__)(?:[/_.-]|$)")
_ABOUT_TESTS = re.compile(r"(?i)^(?:(?:add|write|more|missing|unit)\s+)*(?:tests?|cover(?:age)?)\b")
_RESHAPES = re.compile(r"(?i)\b(?:refactor|restructur|renam|extract|simplif|clean.?up|deduplicat)")
_PATH = re.compile(r"(?<![\w/.:-])(?:[\w.-]+/)+[\w-]+\.[a-z]{1,4}\b|(?<=`)[\w-]+\.[a-z]{1,4}(?=`)")


def kind_of(work: PlannedWork) -> TaskKind:
    plan = work.plan
    if (plan.allow and all(map(_TEST.search, plan.allow))) or _ABOUT_TESTS.match(plan.title):
        return "tests-only"
    only_guards = work.checked and all(each.kind == "guard" for each in work.checked)
    if only_guards or _RESHAPES.search(plan.title):
        return "refactoring"
    named = {*_PATH.findall(plan.source), *(glob for glob in plan.allow if "*" not in glob)}
    sources = [path for path in named if not _TEST.search(path) and ".." not in path]
    existing = sources and work.repo.try_git(
        "ls-tree", "--name-only", work.change.base, "--", *sources
    )
    return "new-file" if sources and not existing else "integration"
