"""A survey of the house rules: what applies, what is neglected, and what is ever cited."""

import datetime
from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from workbench.git.repository import Repository
from workbench.git.trees import Files
from workbench.patterns import glob_matcher
from workbench.rules.lessons import Lesson, load_lessons
from workbench.rules.policies import Policy, from_lessons, load_policies
from workbench.rules.selection import instructions_in, select
from workbench.store.ledger import plan_ledgers

REVIEW_EVERY_DAYS = 90


class HouseRule(Struct, kw_only=True):
    name: str
    origin: str
    scope: str
    """`pattern` for a lesson that `scan` runs; it takes nothing from the budget."""
    reach: str
    text: str
    applies: bool
    instructions: int = 0
    sent: int = 0
    last_reviewed: datetime.date | None = None
    overdue: bool = False
    dead_globs: list[str] = []
    cited: int = 0
    dismissed: int = 0

    @property
    def warnings(self) -> list[str]:
        warnings = []
        unsent = self.instructions - self.sent
        if self.applies and unsent:
            warnings.append(f"{unsent} of {self.instructions} instructions are over the budget")
        if self.overdue:
            warnings.append(f"last reviewed {self.last_reviewed or 'never'}")
        warnings += [f"{glob} matches nothing" for glob in self.dead_globs]
        return warnings


class Survey(Struct):
    rules: list[HouseRule]
    problems: list[str]

    @property
    def used(self) -> int:
        return sum(rule.sent for rule in self.rules)


def survey(repo: Repository, files: Files, paths: Mapping[str, str], plan: str = "") -> Survey:
    """What a change to `paths`, each with its language, would be held to."""
    lessons = load_lessons(files)
    policies = load_policies(files)
    conventions = [*policies.usable, *from_lessons(lessons.usable)]
    # By identity, because two policies can have one name.
    sent = {id(choice.policy): choice.sent for choice in select(conventions, paths, plan)}
    rules = [_of_policy(policy, files, sent.get(id(policy))) for policy in conventions]
    for lesson in lessons.usable:
        if lesson.pattern.type == "syntactic":
            rules.append(_of_pattern(lesson, paths))
    _count_citations(repo, rules)
    rules.sort(key=lambda rule: not rule.applies)
    return Survey(rules, policies.problems + lessons.problems)


def _count_citations(repo: Repository, rules: list[HouseRule]) -> None:
    findings = []
    for ledger in plan_ledgers(repo):
        findings += [tracked.finding for tracked in ledger.state.findings.values()]
    citing = [finding for finding in findings if finding.rule]
    cited = Counter(finding.rule for finding in citing)
    dismissed = Counter(finding.rule for finding in citing if finding.status == "dismissed")
    for rule in rules:
        rule.cited = cited[rule.name]
        rule.dismissed = dismissed[rule.name]


def _of_policy(policy: Policy, files: Files, sent: int | None) -> HouseRule:
    """`sent` is None if the policy does not apply."""
    return HouseRule(
        name=policy.name,
        origin=policy.origin,
        scope=policy.scope,
        reach=policy.reach,
        text=policy.text,
        applies=sent is not None,
        instructions=len(instructions_in(policy.text)),
        sent=sent or 0,
        last_reviewed=policy.last_reviewed,
        overdue=_is_overdue(policy),
        dead_globs=_dead_globs(policy, files),
    )


def _is_overdue(policy: Policy) -> bool:
    if policy.last_reviewed is None:
        return policy.origin == "policy"  # Other tools' files are not expected to give a date.
    return (datetime.date.today() - policy.last_reviewed).days > REVIEW_EVERY_DAYS


def _dead_globs(policy: Policy, files: Files) -> list[str]:
    if not policy.globs:
        return []
    folder = policy.folder
    paths = [path.removeprefix(folder) for path in files.paths if path.startswith(folder)]
    dead = []
    for glob in policy.globs:
        matches = glob_matcher([glob.lstrip("!")])
        if not any(map(matches, paths)):
            dead.append(glob)
    return dead


def _of_pattern(lesson: Lesson, paths: Mapping[str, str]) -> HouseRule:
    parts = [lesson.title, lesson.why, f"Fix: {lesson.fix}", f"`{lesson.pattern.regex}`"]
    for label, code in (("Bad", lesson.example.bad), ("Good", lesson.example.good)):
        if code:
            parts.append(f"{label}:\n```\n{code.rstrip()}\n```")
    return HouseRule(
        name=lesson.name,
        origin="lesson",
        scope="pattern",
        reach=", ".join(lesson.language_names),
        text="\n\n".join(part for part in parts if part),
        applies=any(map(lesson.applies_to, paths.values())),
    )
