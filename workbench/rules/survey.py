"""A survey of the house rules: what applies, what is neglected, and what is ever cited."""

import datetime
import re
from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from workbench.blocks import with_block
from workbench.files import read_text, write_atomically
from workbench.git.repository import Repository
from workbench.git.trees import Disk, Files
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
        unsent = self.instructions - self.sent if self.applies else 0
        return [
            *[f"{unsent} of {self.instructions} instructions are over the budget"] * bool(unsent),
            *[f"last reviewed {self.last_reviewed or 'never'}"] * self.overdue,
            *(f"{glob} matches nothing" for glob in self.dead_globs),
        ]


class Survey(Struct):
    rules: list[HouseRule]
    problems: list[str]

    @property
    def used(self) -> int:
        return sum(rule.sent for rule in self.rules)


def survey(repo: Repository, files: Files, paths: Mapping[str, str], plan: str = "") -> Survey:
    """What a change to `paths`, each with its language, would be held to."""
    lessons, policies = load_lessons(files), load_policies(files)
    everything = [*policies.usable, *from_lessons(lessons.usable)]
    sent = {id(each.policy): each.sent for each in select(everything, paths, plan)}
    rules = [_of_policy(each, files, sent.get(id(each))) for each in everything]
    rules += [
        _of_pattern(each, paths) for each in lessons.usable if each.pattern.type == "syntactic"
    ]
    cited = [
        t for ledger in plan_ledgers(repo) for t in ledger.state.findings.values() if t.finding.rule
    ]
    counts = Counter(each.finding.rule for each in cited)
    dismissed = Counter(each.finding.rule for each in cited if each.finding.status == "dismissed")
    for rule in rules:
        rule.cited, rule.dismissed = counts[rule.name], dismissed[rule.name]
    return Survey(
        sorted(rules, key=lambda rule: not rule.applies), policies.problems + lessons.problems
    )


def _of_policy(policy: Policy, files: Files, sent: int | None) -> HouseRule:
    cutoff = datetime.date.today() - datetime.timedelta(REVIEW_EVERY_DAYS)
    inside = (
        [p.removeprefix(policy.folder) for p in files.paths if p.startswith(policy.folder)]
        if policy.globs
        else []
    )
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
        overdue=policy.last_reviewed < cutoff
        if policy.last_reviewed
        else policy.origin == "policy",
        dead_globs=[g for g in policy.globs if not any(map(glob_matcher([g.lstrip("!")]), inside))],
    )


def _of_pattern(lesson: Lesson, paths: Mapping[str, str]) -> HouseRule:
    examples = (("Bad", lesson.example.bad), ("Good", lesson.example.good))
    parts = [lesson.title, lesson.why, f"Fix: {lesson.fix}", f"`{lesson.pattern.regex}`"]
    parts += [f"{label}:\n```\n{code.rstrip()}\n```" for label, code in examples if code]
    return HouseRule(
        name=lesson.name,
        origin="lesson",
        scope="pattern",
        reach=", ".join(lesson.language_names),
        text="\n\n".join(filter(None, parts)),
        applies=any(map(lesson.applies_to, paths.values())),
    )


def export_to_agents(repo: Repository) -> int:
    """Write the policies that AGENTS.md does not hold already into it. Returns how many."""
    disk = Disk(repo)
    policies = [*load_policies(disk).usable, *from_lessons(load_lessons(disk).usable)]
    own = [each for each in policies if each.origin != "agents" and each.advisory]
    sections = [
        f"### For {each.reach} ({each.name})\n\n{re.sub(r'(?m)^#+ ', '#### ', each.text)}"
        if each.scope != "on-demand"
        else f"### When it bears on the task\n\nRead {each.name}."
        for each in own
    ]
    path = repo.root / repo.relative(repo.root / "AGENTS.md")
    old = read_text(path, "AGENTS.md") if path.exists() else ""
    body = "\n\n".join(["## House rules", "Written by `workbench rules --export`.", *sections])
    write_atomically(path, with_block(old, "rules", body).encode())
    return len(own)
