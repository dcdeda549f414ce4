"""Approving a plan or requesting changes, and answering an agent that waits for that."""

from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from workbench.authoring import handoff
from workbench.contract import falsify
from workbench.contract.freeze import freeze
from workbench.errors import Refused
from workbench.review.feedback import feedback_items
from workbench.review.notes import answer
from workbench.text import counted
from workbench.tui.dialogs import Confirm
from workbench.tui.drawing import ink
from workbench.work.model import PlannedWork

if TYPE_CHECKING:
    from workbench.tui.plan_screen import PlanScreen


class Handover:
    def __init__(self, screen: "PlanScreen") -> None:
        self.screen = screen
        self.awaited = False

    def look(self) -> None:
        """Turn to a plan that an agent has handed over, unless the person is busy."""
        screen = self.screen
        waiting = handoff.awaited_plans(screen.repo)
        self.awaited = screen.path in waiting
        if waiting and not self.awaited and screen.is_active and not screen.desk.running:
            screen.turn_to(waiting[0])

    def guidance(self) -> list[Text]:
        key = self.screen.shell.keymap.key_for
        advice = f"{key('approve')} approves; {key('request_changes')} sends your notes back."
        return [ink(("An agent is waiting. ", "warn"), advice)] if self.awaited else []

    def request_changes(self) -> None:
        def refuse(work: PlannedWork) -> None:
            if not feedback_items(work):
                raise Refused("Say what to change first: put a comment on a line, or on the plan.")
            answer(work, approved=False)
            if self.awaited:
                handoff.give_answer(
                    work.repo, work.plan.path, handoff.Answer(False, work.plan.path)
                )

        how = "the agent has your notes" if self.awaited else "copy your notes for the agent"
        self.screen.desk.do(refuse, f"Changes requested; {how}")

    def approve(self) -> None:
        screen, scene = self.screen, self.screen.scene
        assert scene
        if not self.awaited:
            notes = sum(pin.counts for pin in scene.pins)
            kept = f"; {counted(notes, 'item')} of feedback stays open" * bool(notes)
            screen.desk.do(partial(answer, approved=True), f"Approved{kept}")
        elif scene.work.checked and not scene.work.state.frozen:
            details = ["The agent waits while the checks are proved red. With no, it starts now."]
            screen.shell.open_dialog(
                Confirm("Falsify and freeze first?", list(details)), self._offered
            )
        else:
            self._release(and_freeze=False)

    def _offered(self, agreed: bool) -> None:
        if agreed:
            self.screen.show("falsify")
            then = partial(self._release, and_freeze=True)
            self.screen.desk.run("falsify", falsify.falsify, falsify.commands_to_approve, then)
        else:
            self._release(and_freeze=False)

    def _release(self, and_freeze: bool) -> None:
        def release(work: PlannedWork) -> str:
            if and_freeze:
                freeze(work)
            answer(work, approved=True)
            path = handoff.adopt(work)
            handoff.give_answer(work.repo, work.plan.path, handoff.Answer(True, path))
            return path

        self.screen.desk.read(release, self.screen.turn_to)
