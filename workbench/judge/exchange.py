"""Take in pairs, decisions and labels that were made elsewhere, and hand them out again."""

import os
from pathlib import Path

from msgspec import Struct

from workbench.errors import BadInput
from workbench.judge.records import (
    KINDS,
    Choice,
    Contest,
    Decision,
    Label,
    Pair,
    Results,
    Side,
    content_key,
)
from workbench.judge.rows import REQUIRED, Row, read_rows
from workbench.judge.store import JudgeStore
from workbench.store.secrets import redact
from workbench.text import counted, shorten

_MOST_NAMED = 10
_CHOICES: dict[str, Choice | None] = {"a": "a", "b": "b", "tie": "tie", "": None}
_CONFIDENCE_WORDS = {"low": 0.6, "medium": 0.8, "high": 0.95}


class Imported(Struct):
    keys: list[str]
    """Every pair in the file, new or not."""
    pairs: int
    decisions: int
    labels: int


class _BadRow(Exception):
    pass


def import_file(store: JudgeStore, path: Path) -> Imported:
    """All of the file or none of it: the rows that happen to be sound are no fair sample."""
    reading, problems = _Reading(store, path.name), []
    for line, row in read_rows(path):
        try:
            reading.add(row)
        except _BadRow as problem:
            problems.append(f"{path}:{line}: {problem}.")
    if problems:
        advice = f"Nothing was imported. Mend {counted(len(problems), 'row')}, and import again."
        raise BadInput("\n".join([*problems[:_MOST_NAMED], advice]))
    if not reading.pairs:
        raise BadInput(f"{path} has no rows. Each needs {', '.join(REQUIRED)}.")
    results = reading.news()
    added = store.add_pairs(list(reading.pairs.values()))
    store.record(results)
    return Imported(list(reading.pairs), added, len(results.decisions), len(results.labels))


class _Reading:
    def __init__(self, store: JudgeStore, source: str) -> None:
        self.store, self.source, self.batch = store, source, os.urandom(4).hex()
        self.pairs: dict[str, Pair] = {}
        self.decisions: dict[tuple[str, str], Decision] = {}
        self.labels: dict[str, Label] = {}
        self.contests: dict[str, Contest] = {}
        # A pair of commits has a key of its own, and must be recognised when it comes back.
        judged_here = (store.pairs[key] for key in store.contests if key in store.pairs)
        self._aliases = {content_key(p.id, p.task, p.a, p.b): p.key for p in judged_here}

    def add(self, row: Row | str) -> None:
        if isinstance(row, str):
            raise _BadRow(row)
        if missing := [name for name in REQUIRED if row.get(name) is None]:
            raise _BadRow(f"no {missing[0]}")
        name, task, a, b = (redact(_text(row, column)) for column in REQUIRED)
        if not (name := name.strip()):
            raise _BadRow("the id is empty")
        if not (a.strip() or b.strip()):
            raise _BadRow("both a and b are empty")
        key = content_key(name, task, a, b)
        key = self._aliases.get(key, key)
        self.pairs.setdefault(key, Pair(key, name, task, a, b))
        self._add_decision(key, row)
        if human := _choice(row, "human"):
            by, note = _text(row, "by").strip() or self.source, redact(_text(row, "note"))
            if self.labels.setdefault(key, Label(key, human, by, note, self.batch)).choice != human:
                raise _BadRow(f"an earlier row gives {name} another human label")
        if row.get("strategy_a") and row.get("strategy_b"):
            written = _text(row, "kind").strip().lower().replace(" ", "-").replace("_", "-")
            if (kind := next((each for each in KINDS if each == written), None)) is None:
                raise _BadRow(f"with strategies, kind must be one of {', '.join(KINDS)}")
            sides = (Side(strategy=_text(row, f"strategy_{side}").strip()) for side in "ab")
            self.contests[key] = Contest(key, kind, next(sides), next(sides))

    def _add_decision(self, key: str, row: Row) -> None:
        judge = _text(row, "judge").strip()
        verdicts = _choice(row, "a_first"), _choice(row, "b_first")
        if judge or any(verdicts):
            reasons = redact(_text(row, "reasons"))
            decision = Decision(key, judge or "imported", *verdicts, _confidence(row), reasons)
            if self.decisions.setdefault((key, decision.judge), decision) != decision:
                raise _BadRow(f"an earlier row gives {decision.judge} another verdict on this pair")

    def news(self) -> Results:
        """A file never replaces a label that a person gave, or took back, on the screen."""
        store = self.store
        return Results(
            [
                decision
                for (key, judge), decision in self.decisions.items()
                if store.decisions.get(judge, {}).get(key) != decision
            ],
            [
                label
                for key, label in self.labels.items()
                if (old := store.labels.get(key)) is None
                or (old.batch and old.choice != label.choice)
            ],
            [contest for key, contest in self.contests.items() if key not in store.contests],
        )


def _text(row: Row, column: str) -> str:
    value = row.get(column)
    if isinstance(value, list | dict):
        raise _BadRow(f"{column} must be text")
    return "" if value is None else str(value)


def _choice(row: Row, column: str) -> Choice | None:
    written = _text(row, column).strip()
    if written.lower() not in _CHOICES:
        raise _BadRow(f"{column} is '{shorten(written, 30)}'; write a, b, tie or nothing")
    return _CHOICES[written.lower()]


def _confidence(row: Row) -> float | None:
    written = _text(row, "confidence").strip().lower()
    if not written or written in _CONFIDENCE_WORDS:
        return _CONFIDENCE_WORDS.get(written)
    try:
        value = float(written.removesuffix("%").replace(",", ".")) / (100 if "%" in written else 1)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise _BadRow(f"confidence is '{shorten(written, 30)}'; write 0 to 1, low, medium or high")
    return value


def export_rows(store: JudgeStore, everything: bool = False) -> list[Row]:
    """One row for each judge of each labelled pair, in the form that `import_file` reads."""
    rows: list[Row] = []
    for key, pair in store.pairs.items():
        label = store.labels.get(key) or Label(key, None, "")
        if everything or label.choice or label.note:
            rows += (
                {name: getattr(pair, name) for name in REQUIRED}
                | {name: getattr(decision, name) for name in Decision.__struct_fields__[1:]}
                | {"human": label.choice, "by": label.by, "note": label.note}
                for decision in store.decisions_on(key) or [Decision(key, "")]
            )
    return rows
