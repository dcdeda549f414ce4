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
    TaskKind,
    content_key,
)
from workbench.judge.rows import REQUIRED, Row, Unreadable, read_rows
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
    contents = _FileContents(store, path.name)
    problems = []
    for line, row in read_rows(path):
        try:
            contents.add(row)
        except _BadRow as problem:
            problems.append(f"{path}:{line}: {problem}.")
    if problems:
        advice = f"Nothing was imported. Mend {counted(len(problems), 'row')}, and import again."
        raise BadInput("\n".join([*problems[:_MOST_NAMED], advice]))
    if not contents.pairs:
        raise BadInput(f"{path} has no rows. Each needs {', '.join(REQUIRED)}.")
    results = contents.new_results()
    added = store.add_pairs(list(contents.pairs.values()))
    store.record(results)
    return Imported(list(contents.pairs), added, len(results.decisions), len(results.labels))


class _FileContents:
    """What the rows of one file add up to, before any of it is stored."""

    def __init__(self, store: JudgeStore, file_name: str) -> None:
        self.store = store
        self.file_name = file_name
        self.batch = os.urandom(4).hex()
        self.pairs: dict[str, Pair] = {}
        self.decisions: dict[tuple[str, str], Decision] = {}
        """By pair and judge."""
        self.labels: dict[str, Label] = {}
        self.contests: dict[str, Contest] = {}
        # A pair of commits has a key of its own, and must be recognised when it comes back.
        judged_here = (store.pairs[key] for key in store.contests if key in store.pairs)
        self._own_keys = {content_key(p.id, p.task, p.a, p.b): p.key for p in judged_here}

    def add(self, row: Row | Unreadable) -> None:
        if isinstance(row, Unreadable):
            raise _BadRow(row.why)
        pair = self._read_pair(row)
        self.pairs.setdefault(pair.key, pair)
        self._add_decision(pair, row)
        self._add_label(pair, row)
        self._add_contest(pair, row)

    def _read_pair(self, row: Row) -> Pair:
        for column in REQUIRED:
            if row.get(column) is None:
                raise _BadRow(f"no {column}")
        name = redact(_text(row, "id")).strip()
        task = redact(_text(row, "task"))
        a = redact(_text(row, "a"))
        b = redact(_text(row, "b"))
        if not name:
            raise _BadRow("the id is empty")
        if not (a.strip() or b.strip()):
            raise _BadRow("both a and b are empty")
        key = content_key(name, task, a, b)
        return Pair(self._own_keys.get(key, key), name, task, a, b)

    def _add_decision(self, pair: Pair, row: Row) -> None:
        judge = _text(row, "judge").strip()
        a_first = _choice(row, "a_first")
        b_first = _choice(row, "b_first")
        if not (judge or a_first or b_first):
            return
        judge = judge or "imported"
        reasons = redact(_text(row, "reasons"))
        decision = Decision(pair.key, judge, a_first, b_first, _confidence(row), reasons)
        earliest = self.decisions.setdefault((pair.key, judge), decision)
        if earliest != decision:
            raise _BadRow(f"an earlier row gives {judge} another verdict on this pair")

    def _add_label(self, pair: Pair, row: Row) -> None:
        choice = _choice(row, "human")
        if choice is None:
            return
        by = _text(row, "by").strip() or self.file_name
        label = Label(pair.key, choice, by, redact(_text(row, "note")), self.batch)
        earliest = self.labels.setdefault(pair.key, label)
        if earliest.choice != choice:
            raise _BadRow(f"an earlier row gives {pair.id} another human label")

    def _add_contest(self, pair: Pair, row: Row) -> None:
        if not (row.get("strategy_a") and row.get("strategy_b")):
            return
        kind = _kind(row)
        a = Side(strategy=_text(row, "strategy_a").strip())
        b = Side(strategy=_text(row, "strategy_b").strip())
        self.contests[pair.key] = Contest(pair.key, kind, a, b)

    def new_results(self) -> Results:
        """Those that the store does not have yet."""
        results = Results()
        for (key, judge), decision in self.decisions.items():
            if self.store.decisions.get(judge, {}).get(key) != decision:
                results.decisions.append(decision)
        for key, label in self.labels.items():
            stored = self.store.labels.get(key)
            # Only an imported label has a batch. One given or undone on the screen always stays.
            if stored is None or (stored.batch and stored.choice != label.choice):
                results.labels.append(label)
        for key, contest in self.contests.items():
            if key not in self.store.contests:
                results.contests.append(contest)
        return results


def _text(row: Row, column: str) -> str:
    value = row.get(column)
    if value is None:
        return ""
    if isinstance(value, list | dict):
        raise _BadRow(f"{column} must be text")
    return str(value)


def _choice(row: Row, column: str) -> Choice | None:
    written = _text(row, column).strip()
    if written.lower() not in _CHOICES:
        raise _BadRow(f"{column} is '{shorten(written, 30)}'; write a, b, tie or nothing")
    return _CHOICES[written.lower()]


def _kind(row: Row) -> TaskKind:
    written = _text(row, "kind").strip().lower().replace(" ", "-").replace("_", "-")
    for kind in KINDS:
        if kind == written:
            return kind
    raise _BadRow(f"with strategies, kind must be one of {', '.join(KINDS)}")


def _confidence(row: Row) -> float | None:
    written = _text(row, "confidence").strip().lower()
    if not written:
        return None
    if written in _CONFIDENCE_WORDS:
        return _CONFIDENCE_WORDS[written]
    value = _number(written)
    if value is None or not 0 <= value <= 1:
        raise _BadRow(f"confidence is '{shorten(written, 30)}'; write 0 to 1, low, medium or high")
    return value


def _number(written: str) -> float | None:
    """Reads 0.9, 0,9 and 90% alike."""
    try:
        value = float(written.removesuffix("%").replace(",", "."))
    except ValueError:
        return None
    return value / 100 if written.endswith("%") else value


def export_rows(store: JudgeStore, everything: bool = False) -> list[Row]:
    """One row for each judge of each labelled pair, in the form that `import_file` reads."""
    rows = []
    for key, pair in store.pairs.items():
        label = store.labels.get(key) or Label(key, choice=None, by="")
        if everything or label.choice or label.note:
            decisions = store.decisions_on(key) or [Decision(key, judge="")]
            rows += [_export_row(pair, decision, label) for decision in decisions]
    return rows


def _export_row(pair: Pair, decision: Decision, label: Label) -> Row:
    return {
        "id": pair.id,
        "task": pair.task,
        "a": pair.a,
        "b": pair.b,
        "judge": decision.judge,
        "a_first": decision.a_first,
        "b_first": decision.b_first,
        "confidence": decision.confidence,
        "reasons": decision.reasons,
        "human": label.choice,
        "by": label.by,
        "note": label.note,
    }
