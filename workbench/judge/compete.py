"""A competition: choose two strategies, run them on one plan, judge them, merge the winner."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

from workbench.contract.run import commands_of, require_approval
from workbench.errors import BadInput, Refused
from workbench.git.repository import Repository
from workbench.judge.commits import enter_commits, require_steady_contract
from workbench.judge.entrants import Entrant, handed_over_files, run_strategies
from workbench.judge.judging import Comparison, judge_contest
from workbench.judge.kinds import kind_of
from workbench.judge.pairwise import Judge
from workbench.judge.records import Side, TaskKind
from workbench.judge.routing import route, tally
from workbench.judge.store import JudgeStore
from workbench.judge.strategies import load_strategies, require_strategy
from workbench.progress import Emit, ignore
from workbench.store.config import Strategy
from workbench.store.gate_file import find_gate
from workbench.text import listed
from workbench.work.model import PlannedWork


class Rivals(Struct):
    """The two strategies that will compete, and the kind of task that the result counts for."""

    kind: TaskKind
    strategies: dict[str, Strategy]


class Competition(Struct):
    entrants: list[Entrant]
    comparison: Comparison


def choose_rivals(
    work: PlannedWork, store: JudgeStore, names: Sequence[str] = (), kind: TaskKind | None = None
) -> Rivals:
    """The two that are named, or else the two that have most to gain from competing."""
    kind = kind or kind_of(work)
    known = load_strategies()
    if len(known) < 2:
        raise BadInput("Competing needs two strategies. Add `strategies` to your configuration.")
    if not names:
        if len(known) == 2:
            return Rivals(kind, known)
        names = route(kind, tally(store, kind), known, Random()).rivals
    return Rivals(kind, {name: require_strategy(name) for name in names})


def commands_to_approve(work: PlannedWork) -> list[str]:
    return commands_of(work.checked, work.config.setup)


def compete(
    work: PlannedWork, store: JudgeStore, rivals: Rivals, judge: Judge, emit: Emit = ignore
) -> Competition:
    """Merges nothing, and deletes nothing."""
    _require_fair_start(work)
    entrants = run_strategies(work, rivals.strategies, emit)
    sides = [
        Side(entrant.branch, strategy=entrant.strategy, error=entrant.error) for entrant in entrants
    ]
    models = [strategy.model for strategy in rivals.strategies.values()]
    contest = enter_commits(work, store, sides, rivals.kind, emit, also_hide=models)
    return Competition(entrants, judge_contest(store, judge, contest, emit))


def merge_winner(repo: Repository, winner: Side) -> str:
    """Merge the commit that was judged, wherever its branch is now. Returns what git said."""
    return repo.git("merge", "--no-edit", winner.commit)


def _require_fair_start(work: PlannedWork) -> None:
    if work.state.frozen is None:
        raise Refused(f"{work.plan.path} is not frozen. Falsify and freeze it first.")
    require_steady_contract(work)
    require_approval(work, commands_to_approve(work))
    missed = _uncommitted_work(work)
    if missed:
        raise Refused(
            f"Strategies start from HEAD, without {listed(missed)}. Commit or stash that."
        )


def _uncommitted_work(work: PlannedWork) -> list[str]:
    """Not the plan, tests or protected files, which a strategy is given, nor the gate."""
    repo = work.repo
    changed = work.change.since(repo.require_commit("HEAD")).paths
    gate = find_gate(repo, work.config)
    given = handed_over_files(work)
    return [path for path in changed if path not in given and repo.root / path != gate]
