"""A session in which a person labels pairs, in random order and on random sides."""

from random import Random

from msgspec import Struct
from msgspec.structs import replace

from workbench.errors import Refused
from workbench.judge.records import OTHER_SIDE, Choice, Decision, Label, Pair, Results
from workbench.judge.store import JudgeStore
from workbench.store.secrets import redact


class Showing(Struct):
    pair: Pair
    swapped: bool = False

    @property
    def texts(self) -> tuple[str, str]:
        """The left one, then the right."""
        if self.swapped:
            return self.pair.b, self.pair.a
        return self.pair.a, self.pair.b

    def flip(self, choice: Choice) -> Choice:
        """From a side of the screen to a side of the pair, or back."""
        if choice == "tie" or not self.swapped:
            return choice
        return OTHER_SIDE[choice]


class _Step(Struct):
    """A pair that the person has moved past."""

    showing: Showing
    labelled: bool


class LabelSession:
    def __init__(self, store: JudgeStore, judge: str = "", random: Random | None = None) -> None:
        if judge:
            store.require_judge(judge)
        self.store = store
        self.judge = judge
        """The only judge whose pairs and decisions are shown; empty for all."""
        random = random or Random()
        keys = store.decisions[judge] if judge else store.pairs
        self._queue = [
            Showing(store.pairs[key], swapped=random.random() < 0.5)
            for key in keys
            if key in store.pairs and not store.choice_on(key)
        ]
        random.shuffle(self._queue)
        self._history: list[_Step] = []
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
        if self._history and self._history[-1].labelled:
            return self._history[-1].showing
        return None

    def decisions_on(self, pair: Pair) -> list[Decision]:
        decisions = self.store.decisions_on(pair.key)
        if not self.judge:
            return decisions
        return [decision for decision in decisions if decision.judge == self.judge]

    def label_of(self, pair: Pair) -> Label:
        return self.store.labels.get(pair.key) or Label(pair.key, None, self.store.person)

    def choose(self, side: Choice) -> None:
        showing = self._require_current()
        key = showing.pair.key
        informed = key in self._revealed or self.label_of(showing.pair).informed
        self._save(showing.pair, choice=showing.flip(side), informed=informed)
        self._revealed.add(key)
        self._history.append(_Step(self._queue.pop(), labelled=True))

    def skip(self) -> None:
        self._require_current()
        self._history.append(_Step(self._queue.pop(), labelled=False))

    def undo(self) -> None:
        if not self._history:
            raise Refused("There is nothing to undo.")
        step = self._history[-1]
        if step.labelled:
            self._save(step.showing.pair, choice=None, informed=True)
        # Only once it is saved, so that a failed write leaves the session as it was.
        self._history.pop()
        self._queue.append(step.showing)

    def note(self, pair: Pair, text: str) -> None:
        label = self.label_of(pair)
        if text != label.note:
            self.store.record(Results(labels=[replace(label, note=redact(text))]))

    def disagreements(self) -> list[tuple[Pair, Label, Decision]]:
        """Each decision whose winner is not the side that a person chose."""
        found = []
        for key, label in self.store.labels.items():
            pair = self.store.pairs.get(key)
            if pair is None or label.choice not in ("a", "b"):
                continue
            for decision in self.decisions_on(pair):
                if decision.winner not in (None, label.choice):
                    found.append((pair, label, decision))
        return found

    def _require_current(self) -> Showing:
        if self.current is None:
            raise Refused("No pair is left to label.")
        return self.current

    def _save(self, pair: Pair, choice: Choice | None, informed: bool) -> None:
        note = self.label_of(pair).note
        label = Label(pair.key, choice, self.store.person, note, informed=informed)
        self.store.record(Results(labels=[label]))
