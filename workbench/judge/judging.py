"""Judge two refs or a file of pairs, and say what came of it."""

from enum import Enum, auto
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from workbench.judge.commits import enter_commits, is_stale
from workbench.judge.exchange import import_file
from workbench.judge.pairwise import Judge
from workbench.judge.records import Choice, Contest, Decision, Side
from workbench.judge.routing import trusted_judges
from workbench.judge.store import JudgeStore
from workbench.progress import Emit, ignore
from workbench.work.model import PlannedWork


class Basis(Enum):
    """Why a contest has a winner, or has none."""

    ONE_FAILS = auto()
    JUDGE_CHOSE = auto()
    BOTH_FAIL = auto()
    ANSWER_MISSING = auto()
    CHOSE_FIRST_SHOWN = auto()
    CHOSE_SECOND_SHOWN = auto()


class JudgedContest(Struct):
    """One judge's decision on two commits, held against the contract."""

    contest: Contest
    decision: Decision
    stale: bool
    """A ref has moved since."""

    @property
    def choice(self) -> Choice | None:
        return self.contest.winner(self.decision.winner)

    @property
    def winner(self) -> Side | None:
        return self.contest.side(self.choice) if self.choice else None

    @property
    def basis(self) -> Basis:
        if self.contest.a.failures and self.contest.b.failures:
            return Basis.BOTH_FAIL
        if self.contest.a.failures or self.contest.b.failures:
            return Basis.ONE_FAILS
        if self.decision.winner:
            return Basis.JUDGE_CHOSE
        if not self.decision.is_complete:
            return Basis.ANSWER_MISSING
        if self.decision.a_first == "a":
            return Basis.CHOSE_FIRST_SHOWN
        return Basis.CHOSE_SECOND_SHOWN


class Comparison(JudgedContest):
    """As it is reported straight after judging."""

    trusted: bool
    """Whether the judge has earned trust."""

    def mirrored(self) -> "Comparison":
        return replace(self, contest=self.contest.mirrored(), decision=self.decision.mirrored())


class JudgedFile(Struct):
    judge: str
    pairs: int
    judged: int
    """In this run. The rest had been judged before."""
    decided: int
    missing: int
    """The pairs that lack an answer in at least one order."""
    dollars: float


def judge_refs(
    work: PlannedWork, judge: Judge, ref_a: str, ref_b: str, emit: Emit = ignore
) -> Comparison:
    """Side `a` of the result is `ref_a`, even if the pair is stored the other way round."""
    commit_a = work.repo.require_commit(ref_a)
    store = JudgeStore(work.repo)
    contest = enter_commits(work, store, [Side(ref_a), Side(ref_b)], emit=emit)
    comparison = judge_contest(store, judge, contest, emit)
    if contest.a.commit != commit_a:
        return comparison.mirrored()
    return comparison


def judge_contest(store: JudgeStore, judge: Judge, contest: Contest, emit: Emit) -> Comparison:
    """A judge that has decided this pair before is not asked again."""
    judge.decide(store, [store.pairs[contest.pair]], emit)
    return Comparison(
        contest,
        store.decisions[judge.name][contest.pair],
        stale=is_stale(store.repo, contest),
        trusted=judge.name in trusted_judges(store),
    )


def judge_file(store: JudgeStore, judge: Judge, path: Path, emit: Emit = ignore) -> JudgedFile:
    keys = import_file(store, path).keys
    judged = judge.decide(store, [store.pairs[key] for key in keys], emit)
    decisions = [store.decisions[judge.name][key] for key in keys]
    return JudgedFile(
        judge=judge.name,
        pairs=len(keys),
        judged=judged,
        decided=sum(decision.winner is not None for decision in decisions),
        missing=sum(not decision.is_complete for decision in decisions),
        dollars=judge.budget.spent,
    )


def judged_refs(store: JudgeStore) -> list[JudgedContest]:
    """Every stored decision on two refs. An imported contest has none."""
    judged = []
    for contest in store.contests.values():
        if not contest.a.ref:
            continue
        for decision in store.decisions_on(contest.pair):
            judged.append(JudgedContest(contest, decision, is_stale(store.repo, contest)))
    return judged
