"""judge run, compete, list, route, lessons and promote."""

from pathlib import Path
from random import Random

import click
from msgspec.structs import asdict, replace

from workbench.cli.common import ask_approval, open_work
from workbench.cli.live import LiveProgress
from workbench.cli.options import FILE, approve_option, cost_option, plan_argument
from workbench.cli.output import agrees, json_option, say, say_json
from workbench.errors import BadInput, Incomplete
from workbench.git.repository import repository_here
from workbench.judge import commits, routing, strategies
from workbench.judge import compete as competing
from workbench.judge.exchange import import_file
from workbench.judge.kinds import kind_of
from workbench.judge.pairwise import Judge
from workbench.judge.records import KINDS, Choice, Contest, Decision, Side, TaskKind
from workbench.judge.store import JudgeStore
from workbench.text import counted, listed, percent

running = click.Group()
_model = click.option(
    "--judge", "--reviewer", "model", default="", metavar="NAME", help="A model, as for review."
)
_prompt = click.option("--prompt", type=FILE, help="Your own instructions for the judge.")
_kind = click.option("--kind", type=click.Choice(KINDS), help="If not what the plan suggests.")


@running.command()
@click.argument("words", metavar="[PLAN] A B", nargs=-1)
@click.option("--pairs", "file", type=FILE, help="Judge this file's pairs instead; resumable.")
@_model
@_prompt
@cost_option
@approve_option
@json_option
def run(
    words: tuple[str, ...],
    file: Path | None,
    model: str,
    prompt: Path | None,
    max_cost: float | None,
    yes: bool,
    as_json: bool,
) -> int:
    """Ask a judge which of two git refs is better.

    It is asked in both orders; if the answers differ, the pair is undecided.
    Exits 3 if a verdict is missing.
    """
    if (len(words) not in (2, 3)) if file is None else words:
        raise click.UsageError("Give two refs, after the plan if you name it; or --pairs FILE.")
    judge = Judge(model, prompt, max_cost or 0)
    if file:
        return _run_file(judge, file, as_json)
    work = open_work(Path(words[0]) if len(words) == 3 else None, as_json)
    first = work.repo.require_commit(words[-2])
    ask_approval(work.repo, commits.commands_to_approve(work), yes)
    store = JudgeStore(work.repo)
    with LiveProgress() as live:
        contest = commits.enter_commits(work, store, [Side(ref) for ref in words[-2:]], emit=live)
        judge.decide(store, [store.pairs[contest.pair]], live)
    decision = store.decisions[judge.name][contest.pair]
    if contest.a.commit != first:
        contest, decision = _mirrored(contest, decision)
    _say_result(store, contest, decision, as_json)
    return 0 if decision.is_complete else Incomplete.exit_code


def _run_file(judge: Judge, file: Path, as_json: bool) -> int:
    store = JudgeStore(repository_here())
    keys = import_file(store, file).keys
    with LiveProgress() as live:
        new = judge.decide(store, [store.pairs[key] for key in keys], live)
    decisions = [store.decisions[judge.name][key] for key in keys]
    decided = sum(bool(each.winner) for each in decisions)
    missing = sum(not each.is_complete for each in decisions)
    if as_json:
        counts = {"pairs": len(keys), "judged": new, "decided": decided, "missing": missing}
        say_json(judge=judge.name, **counts, dollars=judge.budget.spent)
    else:
        say(
            (judge.name, "strong"),
            f" decided {decided:,} of {counted(len(keys), 'pair')}",
            (f"; {missing:,} lack a verdict" * bool(missing), "warn"),
            (f"  {new:,} judged now, ${judge.budget.spent:.2f}", "quiet"),
        )
        say(("Next: ", "strong"), "check it", ("  workbench judge label", "code"))
    return Incomplete.exit_code if missing else 0


def _mirrored(contest: Contest, decision: Decision) -> tuple[Contest, Decision]:
    """A pair that is on record with its sides the other way round."""
    other: dict[Choice | None, Choice] = {"a": "b", "b": "a"}
    lines = decision.reasons.split("\n")[::-1]
    reasons = [
        f"With {side} first:{x.partition(':')[2]}" for side, x in zip("ab", lines, strict=False)
    ]
    return replace(contest, a=contest.b, b=contest.a), replace(
        decision,
        a_first=other.get(decision.b_first),
        b_first=other.get(decision.a_first),
        reasons="\n".join(reasons),
    )


def _as_json(store: JudgeStore, contest: Contest, decision: Decision) -> dict[str, object]:
    return {
        "winner": contest.winner(decision.winner),
        **asdict(decision),
        **asdict(contest) | {"a": asdict(contest.a), "b": asdict(contest.b)},
        "stale": store.repo is not None and commits.is_stale(store.repo, contest),
    }


def _say_result(
    store: JudgeStore, contest: Contest, decision: Decision, as_json: bool, **more: object
) -> Side | None:
    sides = {"a": contest.a, "b": contest.b}
    winner = sides.get(contest.winner(decision.winner) or "")
    trusted = decision.judge in routing.trusted_judges(store)
    if as_json:
        say_json(**_as_json(store, contest, decision), trusted=trusted, **more)
        return winner
    for letter, side in sides.items():
        state = (
            (f"✗ {listed(side.failures)}", "bad") if side.failures else ("✓ no check fails", "good")
        )
        say(
            (f"{letter}  {side.strategy or side.ref} ", "strong"),
            (f"{side.commit[:8]}  ", "quiet"),
            state,
        )
    say(decision.reasons)
    if winner and (contest.a.failures or contest.b.failures):
        say((f"{winner.strategy or winner.ref} wins", "good"), ": the other fails the contract.")
    elif winner:
        standing = "trusted" if trusted else "not trusted yet; `workbench judge label` tests it"
        aside = f"  {percent(decision.confidence)} sure; {decision.judge} is {standing}"
        say((f"{winner.strategy or winner.ref} wins", "good"), (aside, "quiet"))
    else:
        say(("Undecided", "warn"), f": {_why_undecided(contest, decision)}.")
    return winner


def _why_undecided(contest: Contest, decision: Decision) -> str:
    if contest.a.failures:
        return "both fail the contract"
    if not decision.is_complete:
        return "a verdict is missing"
    return f"it chose the {'first' if decision.a_first == 'a' else 'second'} shown in both orders"


@running.command()
@plan_argument
@click.option("--strategy", "names", multiple=True, metavar="NAME", help="Give two, or none.")
@_kind
@_model
@_prompt
@cost_option
@approve_option
@json_option
def compete(
    plan: Path | None,
    names: tuple[str, ...],
    kind: TaskKind | None,
    model: str,
    prompt: Path | None,
    max_cost: float | None,
    yes: bool,
    as_json: bool,
) -> int:
    """Have two strategies implement a frozen plan, and judge them.

    Nothing is merged unless you say so at the prompt, and nothing is deleted.
    """
    if len(set(names)) not in (0, 2):
        raise click.UsageError("Name two different strategies, or none.")
    work = open_work(plan, as_json)
    store, kind = JudgeStore(work.repo), kind or kind_of(work)
    if len(known := strategies.load_strategies()) < 2:
        raise BadInput("Competing needs two strategies. Add `strategies` to your configuration.")
    if not names and len(known) > 2:
        names = tuple(routing.route(kind, routing.tally(store, kind), known, Random()).rivals)
    chosen = {name: strategies.require_strategy(name) for name in names or known}
    judge = Judge(model, prompt, max_cost or 0)
    ask_approval(work.repo, competing.commands_to_approve(work), yes)
    with LiveProgress() as live:
        entrants = competing.run_strategies(work, chosen, live)
        sides = [Side(each.branch, strategy=each.strategy, error=each.error) for each in entrants]
        models = [each.model for each in chosen.values()]
        contest = commits.enter_commits(work, store, sides, kind, live, models)
        judge.decide(store, [store.pairs[contest.pair]], live)
    decision = store.decisions[judge.name][contest.pair]
    winner = _say_result(store, contest, decision, as_json, entrants=entrants)
    if winner and not as_json:
        if agrees(f"Merge {winner.ref} into {work.repo.branch}?"):
            say(work.repo.git("merge", "--no-edit", winner.commit))
        else:
            say(("Next: ", "strong"), "read it, then", (f"  git merge {winner.ref}", "code"))
    if not as_json:
        say(("Both worktrees are kept; `git worktree remove PATH` removes one.", "quiet"))
    return 0 if decision.is_complete else Incomplete.exit_code


@running.command("list")
@json_option
def list_decisions(as_json: bool) -> None:
    """List the decisions on git refs, and which are stale."""
    store = JudgeStore(repository_here())
    judged = [
        (c, d) for key, c in store.contests.items() if c.a.ref for d in store.decisions_on(key)
    ]
    rows = [_as_json(store, *each) for each in judged]
    if as_json:
        say_json(decisions=rows)
        return
    for (contest, decision), row in zip(judged, rows, strict=True):
        winner = {"a": contest.a.ref, "b": contest.b.ref}.get(str(row["winner"]), "undecided")
        stale = ("  stale: a ref has moved" * bool(row["stale"]), "warn")
        say(
            f"{contest.a.ref} against {contest.b.ref}: ",
            (winner, "strong"),
            stale,
            (f"  {decision.judge}", "quiet"),
        )
    if not rows:
        say("None yet. `workbench judge run A B` makes one.")


@running.command()
@plan_argument
@_kind
@click.option("--seed", type=int, help="Make the draw repeatable.")
@json_option
def route(plan: Path | None, kind: TaskKind | None, seed: int | None, as_json: bool) -> None:
    """Say which strategy to use for a plan, or to compete.

    It counts the contract, people's labels, and a judge only while that judge is trusted.
    """
    kind = kind or kind_of(open_work(plan, as_json))
    tallies = routing.tally(JudgeStore(repository_here()), kind)
    found = routing.route(kind, tallies, strategies.load_strategies(), Random(seed))
    if as_json:
        say_json(**asdict(found))
        return
    width = max(map(len, found.strategies))
    for name, each in found.strategies.items():
        say(
            f"{name:{width}}  {each.wins:3} won  {each.losses:3} lost",
            (f"  drew {each.sample:.2f}", "quiet"),
        )
    say(f"For {kind}: ", (found.route, "strong"), (f"  {found.why}", "quiet"))


@running.command()
@json_option
def lessons(as_json: bool) -> None:
    """List why judges preferred one strategy's work."""
    found = strategies.insights(JudgeStore(repository_here()))
    if as_json:
        say_json(lessons=found)
        return
    for each in found:
        say((each.id, "strong"), f"  {each.winner} over {each.loser}", (f"  {each.kind}", "quiet"))
        say(f"        {each.reasons}")
    if not found:
        say("None yet. They come from `workbench judge compete`.")


@running.command()
@click.argument("lesson")
@click.argument("name")
def promote(lesson: str, name: str) -> None:
    """Make a new strategy of a lesson and the one that won it."""
    path = strategies.promote(JudgeStore(repository_here()), lesson, name)
    say(("✓ ", "good"), f"Wrote {path}. Read its prompt before you use it.")
