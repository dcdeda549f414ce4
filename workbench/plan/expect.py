"""What a check must do to pass."""

import re

from msgspec import Struct

from workbench.patterns import matching_lines
from workbench.text import line_at

_EXIT = re.compile(r"exits?(?: code| status)?:? ?(\d{1,3})", re.I)


class Expect(Struct, frozen=True):
    exit: int = 0
    text: str = ""
    pattern: str = ""
    silent: bool = False

    @property
    def reads_output(self) -> bool:
        return bool(self.text or self.pattern or self.silent)

    def find_in(self, output: str) -> str | None:
        """The line that meets the text or the pattern. Raises TimeoutError."""
        if self.pattern:
            return next((line for _, line in matching_lines(self.pattern, output)), None)
        return line_holding(self.text, output)


def parse_expect(written: str) -> Expect:
    code = _EXIT.fullmatch(written)
    if code:
        return Expect(exit=int(code[1]))
    if written.lower() == "no output":
        return Expect(silent=True)
    if len(written) > 2 and written[0] == written[-1] == "/":
        return Expect(pattern=written[1:-1])
    return Expect(text=written)


def line_holding(text: str, output: str) -> str | None:
    """The first line that holds `text`. `2 passed` is not to be found in `12 passed`."""
    start = output.find(text)
    while start >= 0:
        if not _splits_number(output, start, start + len(text)):
            return line_at(output, start)
        start = output.find(text, start + 1)
    return None


def _splits_number(output: str, start: int, end: int) -> bool:
    """Whether either edge of the stretch falls between two digits."""
    if start == end:
        return False
    inner_edges = [edge for edge in (start, end) if 0 < edge < len(output)]
    return any(output[edge - 1 : edge + 1].isdigit() for edge in inner_edges)
