"""The user's strategies, and what a judge's reasons can add to them."""

import re

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from workbench.errors import BadInput
from workbench.files import parse_yaml, read_text, write_atomically
from workbench.judge.store import JudgeStore
from workbench.store.config import Strategy, user_config, user_folder
from workbench.text import canonical, listed


class Insight(Struct):
    """Why a judge preferred one strategy's work to another's."""

    id: str
    kind: str
    winner: str
    loser: str
    reasons: str


def load_strategies() -> dict[str, Strategy]:
    """Only from the user's own files: a repository cannot name a command to launch."""
    files = sorted((user_folder() / "strategies").glob("*.yaml"))
    own = {p.stem: parse_yaml(canonical(read_text(p, str(p))), Strategy, str(p)) for p in files}
    return own | user_config().strategies


def require_strategy(name: str) -> Strategy:
    if name not in (known := load_strategies()):
        advice = f"Choose from {listed(known, 12)}" if known else "Add it to your configuration"
        raise BadInput(f"There is no strategy named {name}. {advice}.")
    return known[name]


def insights(store: JudgeStore) -> list[Insight]:
    found = []
    for key, contest in store.contests.items():
        for decision in store.decisions_on(key):
            winner = decision.winner
            overruled = store.choice_on(key) not in (None, winner)
            if contest.a.strategy and winner and contest.winner(winner) == winner and not overruled:
                won, lost = (contest.a, contest.b) if winner == "a" else (contest.b, contest.a)
                # The order in which the winner came first, so that "the first" means the winner.
                reasons = re.findall(rf"(?m)^With {winner} first: (.*)", decision.reasons)
                text = reasons[0] if reasons else decision.reasons
                found.append(Insight(key[:6], contest.kind, won.strategy, lost.strategy, text))
                break
    return found


def promote(store: JudgeStore, insight: str, name: str) -> str:
    """Write the winning strategy again, with the reasons in its prompt. Returns the file."""
    import yaml

    if (chosen := next((each for each in insights(store) if each.id == insight), None)) is None:
        raise BadInput(f"There is no lesson {insight}. `workbench judge lessons` lists them.")
    if not re.fullmatch(r"\w[\w-]*", name) or name in (*load_strategies(), "compete"):
        raise BadInput(f"'{name}' is taken, or is not a plain name. Choose another.")
    parent = require_strategy(chosen.winner)
    advice = f"Of two earlier solutions, the first was judged better. Why: {chosen.reasons}"
    strategy = replace(parent, prompt=f"{parent.prompt}\n\n{advice}".strip())
    path = user_folder() / "strategies" / f"{name}.yaml"
    write_atomically(
        path, yaml.safe_dump(msgspec.to_builtins(strategy), allow_unicode=True).encode()
    )
    return str(path)
