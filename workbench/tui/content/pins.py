"""A note or a finding, drawn at its line."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Struct
from rich.text import Text

from workbench.marks import SEVERITY_TONES
from workbench.tui.content.base import Content
from workbench.tui.drawing import hang, styled, wrap

if TYPE_CHECKING:
    from workbench.domain.findings import Finding
    from workbench.store.events import Noted


class Pin(Struct):
    finding: "Finding"
    """At the line where its text is now."""
    remarks: list[str]
    note: "Noted | None" = None
    removed: bool = False

    @property
    def tone(self) -> str:
        """Only one that no longer counts is quiet."""
        if not self.finding.counts:
            return "quiet"
        if self.finding.is_serious:
            return SEVERITY_TONES[self.finding.severity]
        return "accent"

    @property
    def claim_tone(self) -> str:
        return "" if self.finding.counts else "quiet"

    @property
    def last_line(self) -> int:
        return self.finding.line + self.finding.quote.rstrip("\n").count("\n")

    def draw(self, width: int, indent: int = 0) -> list[Text]:
        rows = []
        for paragraph in self._paragraphs():
            rows += wrap(paragraph, width - indent - 2)
        border = styled((" " * indent + "┃ ", self.tone))
        return hang(border, rows, border)

    def _paragraphs(self) -> list[Text]:
        finding = self.finding
        remarks = "".join(f" · {remark}" for remark in self.remarks)
        paragraphs = [styled((finding.severity, self.tone), (remarks, "quiet"))]
        paragraphs += [styled((claim, self.claim_tone)) for claim in finding.wordings]
        if self.note and self.note.suggestion is not None:
            paragraphs.append(styled((self.note.suggestion or "(delete it)", "good")))
        if finding.reason:
            paragraphs.append(styled((f"Why: {finding.reason}", "quiet")))
        elif finding.fix and finding.counts:
            paragraphs.append(styled(("Fix: ", "quiet"), finding.fix))
        return paragraphs


class PinnedContent(Content):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.pins: dict[int, list[Pin]] = {}

    def attach(self, placed: Iterable[tuple[int, Pin]]) -> None:
        for index, pin in placed:
            self.pins.setdefault(index, []).append(pin)
        self.pinned = sorted(self.pins)

    def draw_pins(self, index: int, width: int, indent: int = 0) -> list[Text]:
        return [row for pin in self.pins.get(index, ()) for row in pin.draw(width, indent)]

    def go_to_pin(self, name: str) -> None:
        for index, pins in self.pins.items():
            if any(pin.finding.id == name for pin in pins):
                self.go_to(index, above=6)
