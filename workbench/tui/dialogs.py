"""Dialogs made of one pane: something to read, and something to agree to."""

from collections.abc import Callable, Container, Sequence

from textual.app import ComposeResult

from workbench.tui.base_screen import PaneScreen
from workbench.tui.content.base import Content, Paragraph, TextContent
from workbench.tui.interfaces import Dialogs
from workbench.tui.keys import ACTION_GROUPS, Keymap
from workbench.tui.pane import Pane


class Reader(PaneScreen):
    hints: tuple[str, ...] = ("search", "quit")

    def __init__(self, content: Content, wide: bool = False) -> None:
        super().__init__(Pane(content))
        self.add_class("dialog")
        self.set_class(wide, "wide")

    def compose(self) -> ComposeResult:
        self.fit_to_content()
        yield self.pane
        yield self.footer

    def fit_to_content(self) -> None:
        # The width is the style sheet's, less the border and the pane's margins.
        width = self.app.size.width
        if not self.has_class("wide"):
            width = min(width * 94 // 100, 100)
        rows = self.pane.content.count_rows(width - 4, most_items=100)
        self.pane.styles.height = max(rows, 3) + 2

    def do_quit(self) -> None:
        self.dismiss(None)

    do_cancel = do_quit


class Confirm(Reader):
    hints: tuple[str, ...] = ("yes", "no")

    def __init__(self, question: str, details: Sequence[Paragraph], wide: bool = False) -> None:
        super().__init__(TextContent(question, details), wide)

    def on_resize(self) -> None:
        self.call_after_refresh(self._hint_at_hidden_rows)

    def _hint_at_hidden_rows(self) -> None:
        """A yes covers them too."""
        width, height = self.pane.size
        has_more = self.pane.content.count_rows(width - 2, most_items=height + 1) > height
        self.hints = ("yes", "no", "down") if has_more else ("yes", "no")
        self.draw_footer()

    def do_yes(self) -> None:
        self.dismiss(True)

    def do_no(self) -> None:
        self.dismiss(False)


def confirm(
    dialogs: Dialogs,
    question: str,
    details: Sequence[Paragraph],
    if_yes: Callable[[], object],
    wide: bool = False,
) -> None:
    def answered(agreed: bool) -> None:
        if agreed:
            if_yes()

    dialogs.open_dialog(Confirm(question, details, wide), answered)


def help_content(keymap: Keymap, offered: Container[str]) -> Content:
    lines: list[Paragraph] = []
    for group, actions in ACTION_GROUPS.items():
        rows: list[Paragraph] = []
        for name, action in actions.items():
            if name in offered:
                keys = " ".join(keymap.keys[name])
                rows.append(
                    [(f"  {keys:17}", "accent"), f"{action.description:50}", (name, "quiet")]
                )
        if rows:
            lines += [(group, "heading"), *rows, ""]
    lines.append(("To rebind a key, put `keys: {ACTION: KEY}` in your configuration.", "quiet"))
    return TextContent("Keys in this view", lines)
