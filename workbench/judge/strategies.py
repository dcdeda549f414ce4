"""The user's strategies, and what a judge's reasons can add to them."""

import re
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from workbench.errors import BadInput
from workbench.files import parse_yaml, read_text, write_atomically
from workbench.judge.records import OTHER_SIDE, Contest
from workbench.judge.routing import COMPETE
from workbench.judge.store import JudgeStore
from workbench.store.config import Strategy, user_config, user_folder
from workbench.text import canonical, listed


class Insight(Struct):
    """Why a judge preferred one strategy's work to another's. Users know it as a lesson."""

    id: str
    kind: str
    winner: str
    loser: str
    reasons: str


def load_strategies() -> dict[str, Strategy]:
    """Only from the user's own files: a repository cannot name a command to launch."""
    from_files = {}
    for path in sorted((user_folder() / "strategies").glob("*.yaml")):
        text = canonical(read_text(path, str(path)))
        from_files[path.stem] = parse_yaml(text, Strategy, str(path))
    return from_files | user_config().strategies


def require_strategy(name: str) -> Strategy:
    known = load_strategies()
    if name not in known:
        advice = f"Choose from {listed(known, 12)}" if known else "Add it to your configuration"
        raise BadInput(f"There is no strategy named {name}. {advice}.")
    return known[name]


def insights(store: JudgeStore) -> list[Insight]:
    found = []
    for contest in store.contests.values():
        insight = _insight_from(store, contest)
        if insight:
            found.append(insight)
    return found


def _insight_from(store: JudgeStore, contest: Contest) -> Insight | None:
    """From the first decision that neither the contract nor a person overrules."""
    if not contest.a.strategy:
        return None
    for decision in store.decisions_on(contest.pair):
        winner = decision.winner
        if winner is None or contest.winner(winner) != winner:
            continue
        if store.choice_on(contest.pair) not in (None, winner):
            continue
        return Insight(
            id=contest.pair[:6],
            kind=contest.kind,
            winner=contest.side(winner).strategy,
            loser=contest.side(OTHER_SIDE[winner]).strategy,
            # The order in which the winner came first, so that "the first" means the winner.
            reasons=decision.reasons_when_first(winner),
        )
    return None


def promote(store: JudgeStore, insight_id: str, name: str) -> Path:
    """Write the winning strategy again, with the reasons in its prompt. Returns the file."""
    import yaml

    insight = _require_insight(store, insight_id)
    if not re.fullmatch(r"\w[\w-]*", name) or name in load_strategies() or name == COMPETE:
        raise BadInput(f"'{name}' is taken, or is not a plain name. Choose another.")
    parent = require_strategy(insight.winner)
    advice = f"Of two earlier solutions, the first was judged better. Why: {insight.reasons}"
    strategy = replace(parent, prompt=f"{parent.prompt}\n\n{advice}".strip())
    path = user_folder() / "strategies" / f"{name}.yaml"
    text = yaml.safe_dump(msgspec.to_builtins(strategy), allow_unicode=True)
    write_atomically(path, text.encode())
    return path


def _require_insight(store: JudgeStore, insight_id: str) -> Insight:
    for insight in insights(store):
        if insight.id == insight_id:
            return insight
    raise BadInput(f"There is no lesson {insight_id}. `workbench judge lessons` lists them.")
