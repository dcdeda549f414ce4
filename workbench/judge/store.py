"""All the pairs, decisions and labels of one repository or folder."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

from workbench.errors import BadInput
from workbench.git.repository import HOME, Repository, own_path, prepare_home
from workbench.judge.records import Choice, Contest, Decision, Label, Pair, Results
from workbench.store.log import Log

_ROWS_PER_LINE = 500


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
        return {pair.key: pair for some in self._texts.events for pair in some}

    @property
    def damage(self) -> list[str]:
        return [each.problem for each in self._results.tip.damage]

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
            starts = range(0, len(new), _ROWS_PER_LINE)
            self._texts.extend([new[start : start + _ROWS_PER_LINE] for start in starts])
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
            if (old := self.labels.get(label.pair)) and old.choice != label.choice:
                del self.labels[label.pair]
            self.labels[label.pair] = label
        self.contests.update((contest.pair, contest) for contest in results.contests)

    def _open(self, kind: str, shape: object) -> Log[Any]:
        name = f"{kind}.jsonl"
        spared = self.repo.private / "judge" if self.repo else own_path(self.root, "cache", "judge")
        path = own_path(self.root, "judge", name)
        return Log(f"{HOME}/judge/{name}", path, spared / name, spared / "lock", shape)
