"""Who reviews in a round, what they tried, and what it cost."""

from typing import Literal

from workbench.domain.record import Record

Scope = Literal["plan", "code"]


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
        return Usage(*(getattr(self, key) + getattr(other, key) for key in self.__struct_fields__))


class Seat(Record):
    """One reviewer's place in a round."""

    name: str
    reviewer: str
    lenses: list[str]
    emphasis: str = ""
    part: int = 0
