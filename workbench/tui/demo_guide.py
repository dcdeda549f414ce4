"""Tells the demo's story on the screen, one key a step. Every other key works as usual."""

from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from workbench.demo.story import EPILOGUE, PAIRS, STORY
from workbench.review.bundle import Options
from workbench.review.round import review
from workbench.tui.drawing import ink
from workbench.work.model import PlannedWork

if TYPE_CHECKING:
    from workbench.tui.plan_screen import PlanScreen


class DemoGuide:
    def __init__(self, screen: "PlanScreen") -> None:
        self.screen = screen
        self.told = 0
        self._busy = False

    def guidance(self) -> list[Text]:
        if self.told == len(STORY):
            label = (f"  press {self.screen.shell.keymap.key_for('label')}", "accent")
            return [ink(("Demo  ", "keyword"), EPILOGUE), ink(" " * 6, PAIRS, label)]
        key = (f"  press {self.screen.shell.keymap.key_for('demo')}", "accent")
        return [
            ink(
                (f"Demo {self.told + 1}/{len(STORY)}  ", "keyword"), STORY[self.told].narration, key
            )
        ]

    def do_demo(self) -> None:
        screen = self.screen
        if self.told == len(STORY) or self._busy:
            return
        beat, self._busy = STORY[self.told], True

        def prepare(work: PlannedWork) -> None:
            if beat.edit:
                beat.edit(work.repo.root)

        def run() -> None:
            self.told, self._busy = self.told + 1, False
            screen.show("assess" if beat.command == "verify" else beat.command)
            if beat.command == "review":
                screen.desk.run("review", partial(review, options=Options()))
            elif beat.command != "assess":
                screen.perform("run")

        def start() -> None:
            """The key may come before the last step has ended, and must not be lost."""
            if screen.desk.running or not screen.is_active:
                screen.set_timer(0.1, lambda: screen.desk.after_deeds(start))
            else:
                screen.desk.do(prepare)
                screen.desk.after_deeds(run)

        screen.desk.after_deeds(start)
