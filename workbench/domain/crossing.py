"""What the crossed runs showed of one check's tests, and the tests that they were held to."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from workbench.domain.record import Record

# Anyone may have written a ledger, and these become file names and lines that git reads.
_Entry = Annotated[str, Meta(pattern=r"^(?:\d{6} [0-9a-f]{40,64})?\Z")]


class Excerpt(Record):
    """Some lines of a test file, as they were and as they are. Either may be empty."""

    path: str
    old: str
    new: str


class Weakening(Record):
    """Frozen tests that today's work does not pass, for one reason."""

    tests: list[str]
    how: Literal["fails", "not run"]
    failure: str = ""
    excerpts: list[Excerpt] = []

    @property
    def what_happened(self) -> str:
        if self.how == "fails":
            return "as frozen, fails on this work"
        return "ran at the freeze, and no longer runs"


class Crossing(Record):
    versions: int
    """How many versions of the tests had been frozen or accepted when this was worked out."""
    weakened: list[Weakening] = []
    hollow: bool = False
    hollow_excerpts: list[Excerpt] = []
    trouble: str = ""
    """Why the runs in a scratch copy cannot be believed, if they cannot."""
    proven: list[str] = []
    unproven: list[str] = []
    removed: list[str] = []
    rewritten: list[str] = []
    """Written after the freeze, seen red, and then edited or dropped."""

    @property
    def objects(self) -> bool:
        return bool(self.weakened or self.hollow or self.trouble)


def weakenings(crossings: Iterable[Crossing]) -> list[Weakening]:
    """Once each, though several checks may run the same test."""
    everything = (each for crossing in crossings for each in crossing.weakened)
    return list({tuple(each.tests): each for each in everything}.values())


class NamedTests(Struct):
    """Over several checks. This is `tests` in JSON."""

    proven: list[str]
    """Red at the base, and green now."""
    weakened: list[str]
    removed: list[str]
    """Gone or skipped, and would still pass."""
    unproven: list[str]
    """New, but green at the base too."""


def named_tests(crossings: Iterable[Crossing]) -> NamedTests:
    found = NamedTests([], [], [], [])
    for crossing in crossings:
        found.proven += crossing.proven
        found.weakened += [name for each in crossing.weakened for name in each.tests]
        found.removed += crossing.removed
        found.unproven += crossing.unproven
    lists = (found.proven, found.weakened, found.removed, found.unproven)
    return NamedTests(*(list(dict.fromkeys(names)) for names in lists))


def rewritten_tests(crossings: Iterable[Crossing]) -> list[str]:
    return list(dict.fromkeys(name for crossing in crossings for name in crossing.rewritten))


class KeptFile(Record):
    """Each version is a git mode and blob, or empty where there was no such file."""

    path: str
    kept: _Entry
    at_fork: _Entry
    """Where the branch left its target. Other people's later edits are merged from here."""
    at_base: _Entry


class KeptTests(Record):
    """The tests at one moment, as their difference from what any clone has."""

    code: str = ""
    """The hash of the code at that moment."""
    tree: str = ""
    """The same with the snapshots that checks had written."""
    base: str = ""
    """The base's tree at that moment."""
    files: list[KeptFile] = []
    found: list[str] = []
    """Files that are tests because of how checks run them, and not by convention."""
