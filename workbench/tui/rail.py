"""The line of stages across the top."""

from collections.abc import Container, Sequence
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.message import Message

from workbench.text import shorten
from workbench.tui.bar import Bar
from workbench.tui.drawing import fit, styled
from workbench.tui.names import STAGE_VIEWS, ViewName

if TYPE_CHECKING:
    from workbench.status.stages import Stage

_WIDEST_GAP = 3
_LEAST_ROOM_FOR_THE_TITLE = 10


class Rail(Bar):
    class Chosen(Message):
        def __init__(self, view: ViewName) -> None:
            super().__init__()
            self.view = view

    def __init__(self, title: str) -> None:
        super().__init__(id="rail")
        self._title = title
        self._starts: dict[ViewName, int] = {}

    def show_stages(
        self, current: ViewName, stages: Sequence["Stage"] = (), running: Container[ViewName] = ()
    ) -> None:
        """With no `stages`, only their names are shown."""
        marks = {STAGE_VIEWS[stage.name]: (stage.mark, stage.tone) for stage in stages}
        labels = []
        for name, view in STAGE_VIEWS.items():
            mark, tone = marks.get(view, ("", "quiet"))
            if view in running:
                mark, tone = "◐", "warn"
            labels.append(styled(_stage_name(name, view is current), (f" {mark}".rstrip(), tone)))
        self.show([self._join(labels, self.app.size.width - 2)])

    def _join(self, labels: list[Text], width: int) -> Text:
        numbered = _numbered(labels, " ")
        if _gap(numbered, width) == 1:
            numbered = _numbered(labels, "")
        gap = " " * _gap(numbered, width)
        room = width - sum(label.cell_len + len(gap) for label in numbered)
        line = Text()
        if room >= _LEAST_ROOM_FOR_THE_TITLE:
            line = styled((shorten(self._title, room), "strong"), gap)
        for view, label in zip(STAGE_VIEWS.values(), numbered, strict=True):
            self._starts[view] = line.cell_len
            line.append_text(label).append(gap)
        line.rstrip()
        return fit(line, width)

    def on_click(self, event: events.Click) -> None:
        passed = [view for view, start in self._starts.items() if start < event.x]
        if passed:
            self.post_message(self.Chosen(passed[-1]))


def _stage_name(name: str, is_current: bool) -> Text:
    if not is_current:
        return styled(name)
    text = styled((name, "heading"))
    text.stylize("underline")
    return text


def _numbered(labels: list[Text], space: str) -> list[Text]:
    return [styled((f"{number}{space}", "quiet"), label) for number, label in enumerate(labels, 1)]


def _gap(labels: list[Text], width: int) -> int:
    spare = width - sum(label.cell_len for label in labels)
    return max(min(spare // (len(labels) - 1), _WIDEST_GAP), 1)
