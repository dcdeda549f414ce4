"""All the pairs, decisions and labels of one repository or folder."""

import os
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from workbench.errors import BadInput
from workbench.git.repository import HOME, Repository, own_path, prepare_home
from workbench.judge.records import Choice, Contest, Decision, Label, Pair, Results
from workbench.store.log import Log

_PAIRS_PER_LINE = 500


class JudgeStore:
    """The texts are kept apart from the results, so that the figures never wait for them."""

    def __init__(self, repo: Repository | None) -> None:
        self.repo = repo
        self.root = repo.root if repo else Path.cwd()
        self.decisions: dict[str, dict[str, Decision]] = {}
        """By judge, then by pair."""
        self.labels: dict[str, Label] = {}
        """By pair, in the order given."""
        self.contests: dict[str, Contest] = {}
        self._results: Log[Results] = self._open("results", Results)
        for results in self._results.events:
            self._apply(results)

    @cached_property
    def person(self) -> str:
        return self.repo.person if self.repo else os.environ.get("USER", "")

    @cached_property
    def _texts(self) -> Log[list[Pair]]:
        return self._open("pairs", list[Pair])

    @cached_property
    def pairs(self) -> dict[str, Pair]:
        return {pair.key: pair for pair in chain.from_iterable(self._texts.events)}

    @property
    def damage(self) -> list[str]:
        return [damage.problem for damage in self._results.tip.damage]

    def decisions_on(self, pair: str) -> list[Decision]:
        return [by_pair[pair] for by_pair in self.decisions.values() if pair in by_pair]

    def choice_on(self, pair: str) -> Choice | None:
        label = self.labels.get(pair)
        return label.choice if label else None

    def require_judge(self, name: str) -> str:
        if name not in self.decisions:
            known = ", ".join(self.decisions) or "none yet; see `workbench judge run`"
            raise BadInput(f"There is no judge named {name}. The judges here: {known}.")
        return name

    def add_pairs(self, pairs: list[Pair]) -> int:
        new = [pair for pair in pairs if pair.key not in self.pairs]
        if new:
            prepare_home(self.root)
            starts = range(0, len(new), _PAIRS_PER_LINE)
            self._texts.extend([new[start : start + _PAIRS_PER_LINE] for start in starts])
            self.pairs.update((pair.key, pair) for pair in new)
        return len(new)

    def record(self, results: Results) -> None:
        """As one event, so that a crash keeps all of it or none."""
        if results != Results():
            prepare_home(self.root)
            self._results.extend([results])
            self._apply(results)

    def _apply(self, results: Results) -> None:
        for decision in results.decisions:
            self.decisions.setdefault(decision.judge, {})[decision.pair] = decision
        for label in results.labels:
            old = self.labels.get(label.pair)
            if old and old.choice != label.choice:
                # A changed choice moves to the end: the trust test reads labels in order.
                del self.labels[label.pair]
            self.labels[label.pair] = label
        self.contests.update((contest.pair, contest) for contest in results.contests)

    def _open(self, kind: str, shape: object) -> Log[Any]:
        name = f"{kind}.jsonl"
        private = self._private_folder()
        path = own_path(self.root, "judge", name)
        return Log(f"{HOME}/judge/{name}", path, private / name, private / "lock", shape)

    def _private_folder(self) -> Path:
        """For the journals and the lock, which are never committed."""
        if self.repo:
            return self.repo.private / "judge"
        return own_path(self.root, "cache", "judge")
