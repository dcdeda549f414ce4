"""Who reviews in a round, what they tried, and what it cost."""

from typing import Literal

from workbench.domain.record import Record

Scope = Literal["plan", "code", "change"]
"""What is under review: a plan before its freeze, its code after, or a change with no plan."""


class Probe(Record):
    lens: str
    probe: str


class Usage(Record):
    input: int = 0
    output: int = 0
    cache_write: int = 0
    cache_read: int = 0
    dollars: float = 0

    @property
    def tokens(self) -> int:
        return self.input + self.output + self.cache_write + self.cache_read

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input + other.input,
            self.output + other.output,
            self.cache_write + other.cache_write,
            self.cache_read + other.cache_read,
            self.dollars + other.dollars,
        )


class Seat(Record):
    """One reviewer's place in a round."""

    name: str
    reviewer: str
    lenses: list[str]
    emphasis: str = ""
    part: int = 0

    @property
    def is_model(self) -> bool:
        return self.reviewer != "rules"
