"""A session in which a person labels pairs, in random order and on random sides."""

from random import Random

from msgspec import Struct
from msgspec.structs import replace

from workbench.errors import Refused
from workbench.judge.records import Choice, Decision, Label, Pair, Results
from workbench.judge.store import JudgeStore
from workbench.store.secrets import redact


class Showing(Struct):
    pair: Pair
    swapped: bool = False

    @property
    def texts(self) -> tuple[str, str]:
        return (self.pair.b, self.pair.a) if self.swapped else (self.pair.a, self.pair.b)

    def flip(self, choice: Choice) -> Choice:
        """From a side of the screen to a side of the pair, or back."""
        if choice == "tie" or not self.swapped:
            return choice
        return "b" if choice == "a" else "a"


class LabelSession:
    def __init__(self, store: JudgeStore, judge: str = "", random: Random | None = None) -> None:
        self.store, self.judge = store, judge and store.require_judge(judge)
        random = random or Random()
        keys = store.decisions[judge] if judge else store.pairs
        self._queue = [
            Showing(store.pairs[key], random.random() < 0.5)
            for key in keys
            if key in store.pairs and not store.choice_on(key)
        ]
        random.shuffle(self._queue)
        self._behind: list[tuple[Showing, bool]] = []
        self._revealed: set[str] = set()

    @property
    def left(self) -> int:
        return len(self._queue)

    @property
    def current(self) -> Showing | None:
        return self._queue[-1] if self._queue else None

    @property
    def revealed(self) -> Showing | None:
        """The pair that was just labelled: the only one whose decisions may be shown."""
        return self._behind[-1][0] if self._behind and self._behind[-1][1] else None

    def decisions_on(self, pair: Pair) -> list[Decision]:
        return [
            each for each in self.store.decisions_on(pair.key) if self.judge in ("", each.judge)
        ]

    def label_of(self, pair: Pair) -> Label:
        return self.store.labels.get(pair.key) or Label(pair.key, None, self.store.person)

    def choose(self, side: Choice) -> None:
        showing = self._require_current()
        key = showing.pair.key
        informed = key in self._revealed or self.label_of(showing.pair).informed
        self._save(showing.pair, choice=showing.flip(side), informed=informed)
        self._revealed.add(key)
        self._behind.append((self._queue.pop(), True))

    def skip(self) -> None:
        self._require_current()
        self._behind.append((self._queue.pop(), False))

    def undo(self) -> None:
        if not self._behind:
            raise Refused("There is nothing to undo.")
        showing, labelled = self._behind[-1]
        if labelled:
            self._save(showing.pair, choice=None, informed=True)
        self._queue.append(self._behind.pop()[0])

    def note(self, pair: Pair, text: str) -> None:
        if text != self.label_of(pair).note:
            self.store.record(Results(labels=[replace(self.label_of(pair), note=redact(text))]))

    def disagreements(self) -> list[tuple[Pair, Label, Decision]]:
        pairs = self.store.pairs
        return [
            (pairs[key], label, decision)
            for key, label in self.store.labels.items()
            if label.choice in ("a", "b") and key in pairs
            for decision in self.decisions_on(pairs[key])
            if decision.winner not in (None, label.choice)
        ]

    def _require_current(self) -> Showing:
        if self.current is None:
            raise Refused("No pair is left to label.")
        return self.current

    def _save(self, pair: Pair, choice: Choice | None, informed: bool) -> None:
        note = self.label_of(pair).note
        label = Label(pair.key, choice, self.store.person, note, informed=informed)
        self.store.record(Results(labels=[label]))
