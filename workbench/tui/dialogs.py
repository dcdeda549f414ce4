"""Dialogs made of one pane: something to read, and something to agree to."""

from textual.app import ComposeResult

from workbench.tui.base_screen import PaneScreen
from workbench.tui.content.base import Paragraph, Sheet, TextSheet
from workbench.tui.keys import ACTIONS
from workbench.tui.pane import Pane


class Reader(PaneScreen):
    hints: tuple[str, ...] = ("search", "quit")

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(Pane(sheet))
        self.add_class("dialog")

    def compose(self) -> ComposeResult:
        self.fit_to_sheet()
        yield self.pane
        yield self.footer

    def fit_to_sheet(self) -> None:
        sheet, width = self.pane.sheet, min(self.app.size.width * 94 // 100, 100) - 4
        rows = sum(len(sheet.draw(index, width)) for index in range(min(len(sheet), 100)))
        self.pane.styles.height = max(rows, 3) + 2

    def do_quit(self) -> None:
        self.dismiss(None)

    do_cancel = do_quit


class Confirm(Reader):
    hints = ("yes", "no")

    def __init__(self, question: str, details: list[Paragraph]) -> None:
        super().__init__(TextSheet(question, details))

    def do_yes(self) -> None:
        self.dismiss(True)

    def do_no(self) -> None:
        self.dismiss(False)


def help_sheet(screen: PaneScreen) -> Sheet:
    lines: list[Paragraph] = []
    keys = screen.shell.keymap.keys
    for group, actions in ACTIONS.items():
        rows: list[Paragraph] = [
            [(f"  {' '.join(keys[name]):17}", "accent"), f"{text:50}", (name, "quiet")]
            for name, (_, _, text) in actions.items()
            if screen.handler(name)
        ]
        lines += [(group, "heading"), *rows, ""] if rows else []
    lines.append(("To rebind a key, put `keys: {ACTION: KEY}` in your configuration.", "quiet"))
    return TextSheet("Keys in this view", lines)
