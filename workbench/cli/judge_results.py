"""judge list, and how a judge's decisions are printed."""

import click
from msgspec.structs import asdict

from workbench.cli.output import json_option, say, say_json, say_next
from workbench.git.repository import repository_here
from workbench.judge.judging import Basis, Comparison, JudgedContest, JudgedFile, judged_refs
from workbench.judge.records import Side
from workbench.judge.store import JudgeStore
from workbench.text import counted, listed, percent

_WHY_UNDECIDED = {
    Basis.BOTH_FAIL: "both fail the contract",
    Basis.ANSWER_MISSING: "a verdict is missing",
    Basis.CHOSE_FIRST_SHOWN: "it chose the first shown in both orders",
    Basis.CHOSE_SECOND_SHOWN: "it chose the second shown in both orders",
}


@click.command("list")
@json_option
def list_decisions(as_json: bool) -> None:
    """List the decisions on git refs, and which are stale."""
    rows = judged_refs(JudgeStore(repository_here()))
    if as_json:
        say_json(decisions=[_contest_json(judged) for judged in rows])
        return
    if not rows:
        say("None yet. `workbench judge run A B` makes one.")
    for judged in rows:
        winner = judged.winner.ref if judged.winner else "undecided"
        stale = "  stale: a ref has moved" if judged.stale else ""
        say(
            f"{judged.contest.a.ref} against {judged.contest.b.ref}: ",
            (winner, "strong"),
            (stale, "warn"),
            (f"  {judged.decision.judge}", "quiet"),
        )


def comparison_json(comparison: Comparison) -> dict[str, object]:
    return {**_contest_json(comparison), "trusted": comparison.trusted}


def _contest_json(judged: JudgedContest) -> dict[str, object]:
    return {
        "winner": judged.choice,
        **asdict(judged.decision),
        **asdict(judged.contest),
        # As dicts, because a record would leave out the fields that have their defaults.
        "a": asdict(judged.contest.a),
        "b": asdict(judged.contest.b),
        "stale": judged.stale,
    }


def say_comparison(comparison: Comparison) -> None:
    _say_side("a", comparison.contest.a)
    _say_side("b", comparison.contest.b)
    say(comparison.decision.reasons)
    winner = comparison.winner
    if winner is None:
        say(("Undecided", "warn"), f": {_WHY_UNDECIDED[comparison.basis]}.")
    elif comparison.basis is Basis.ONE_FAILS:
        say((f"{winner.name} wins", "good"), ": the other fails the contract.")
    else:
        say((f"{winner.name} wins", "good"), (f"  {_how_sure(comparison)}", "quiet"))


def _say_side(letter: str, side: Side) -> None:
    state = ("✓ no check fails", "good")
    if side.failures:
        state = (f"✗ {listed(side.failures)}", "bad")
    say((f"{letter}  {side.name} ", "strong"), (f"{side.commit[:8]}  ", "quiet"), state)


def _how_sure(comparison: Comparison) -> str:
    decision = comparison.decision
    trust = "trusted" if comparison.trusted else "not trusted yet; `workbench judge label` tests it"
    return f"{percent(decision.confidence)} sure; {decision.judge} is {trust}"


def say_judged_file(judged: JudgedFile) -> None:
    missing = f"; {judged.missing:,} lack a verdict" if judged.missing else ""
    say(
        (judged.judge, "strong"),
        f" decided {judged.decided:,} of {counted(judged.pairs, 'pair')}",
        (missing, "warn"),
        (f"  {judged.judged:,} judged now, ${judged.dollars:.2f}", "quiet"),
    )
    say_next("check it", "judge label")
