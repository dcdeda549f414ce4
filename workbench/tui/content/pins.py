"""A note or a finding, drawn at its line."""

from collections.abc import Iterable

from msgspec import Struct
from rich.text import Text

from workbench.domain.findings import Finding
from workbench.marks import SEVERITY_TONES
from workbench.store.events import Noted
from workbench.tui.content.base import Sheet
from workbench.tui.drawing import hang, ink, wrap


class Pin(Struct):
    finding: Finding
    """At the line where its text is now."""
    remarks: list[str]
    note: Noted | None = None
    removed: bool = False

    @property
    def counts(self) -> bool:
        return self.finding.status in ("open", "confirmed")

    @property
    def tone(self) -> str:
        tone = SEVERITY_TONES[self.finding.severity] if self.counts else "quiet"
        return "accent" if self.counts and tone == "quiet" else tone

    @property
    def last_line(self) -> int:
        return self.finding.line + self.finding.quote.rstrip("\n").count("\n")

    def draw(self, width: int, indent: int = 0) -> list[Text]:
        finding = self.finding
        heading = ink(
            (finding.severity, self.tone), ("".join(f" · {r}" for r in self.remarks), "quiet")
        )
        parts = [
            heading,
            *(ink((claim, "" if self.counts else "quiet")) for claim in finding.wordings),
        ]
        if self.note and self.note.suggestion is not None:
            parts.append(ink((self.note.suggestion or "(delete it)", "good")))
        if finding.reason:
            parts.append(ink((f"Why: {finding.reason}", "quiet")))
        elif finding.fix and self.counts:
            parts.append(ink(("Fix: ", "quiet"), finding.fix))
        rule = ink((" " * indent + "┃ ", self.tone))
        return hang(rule, (row for part in parts for row in wrap(part, width - indent - 2)), rule)


class PinnedSheet(Sheet):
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
