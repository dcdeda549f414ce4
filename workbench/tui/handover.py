"""Approving a plan or requesting changes, and answering an agent that waits for that."""

from functools import partial
from typing import Protocol

from rich.text import Text

from workbench.authoring import handoff
from workbench.contract import falsify
from workbench.contract.freeze import freeze
from workbench.errors import Refused
from workbench.review.feedback import feedback_items
from workbench.review.notes import answer
from workbench.text import counted
from workbench.tui.access import WorkAccess
from workbench.tui.dialogs import Confirm
from workbench.tui.drawing import styled
from workbench.tui.interfaces import Application
from workbench.tui.names import ViewName
from workbench.tui.steps import StepRunner
from workbench.tui.subject import Subject, require_plan
from workbench.tui.view_model import ViewModel
from workbench.work.model import Work


class HandoverHost(Protocol):
    subject: Subject
    access: WorkAccess
    steps: StepRunner

    @property
    def application(self) -> Application: ...

    @property
    def model(self) -> ViewModel: ...

    @property
    def is_active(self) -> bool:
        """False while a dialog is open."""

    def show(self, name: ViewName) -> None: ...


class Handover:
    def __init__(self, host: HandoverHost) -> None:
        self._host = host
        self.is_awaited = False
        """Whether an agent waits for the person's word on the plan that is on screen."""

    def look(self) -> None:
        """Turn to a plan that an agent has handed over, unless the person is busy."""
        host = self._host
        awaited = handoff.awaited_plans(host.subject.repo)
        self.is_awaited = host.subject.plan in awaited
        is_busy = host.steps.running or not host.is_active
        if awaited and not self.is_awaited and not is_busy:
            self._open_plan(awaited[0])

    def guidance(self) -> list[Text]:
        if not self.is_awaited:
            return []
        key = self._host.application.keymap.key_for
        advice = f"{key('approve')} approves; {key('request_changes')} sends your notes back."
        return [styled(("An agent is waiting. ", "warn"), advice)]

    def request_changes(self) -> None:
        how = "the agent has your notes" if self.is_awaited else "copy your notes for the agent"
        self._host.access.apply(self._record_request, f"Changes requested; {how}")

    def _record_request(self, work: Work) -> None:
        work = require_plan(work)
        if not feedback_items(work):
            raise Refused("Say what to change first: put a comment on a line, or on the plan.")
        answer(work, approved=False)
        if self.is_awaited:
            handoff.give_answer(work.repo, work.plan.path, handoff.Answer(False, work.plan.path))

    def approve(self) -> None:
        work = self._host.model.work
        if not self.is_awaited:
            self._record_approval()
        elif work.checked and not work.state.frozen:
            details = ["The agent waits while the checks are proved red. With no, it starts now."]
            dialog = Confirm("Falsify and freeze first?", details)
            self._host.application.open_dialog(dialog, self._release_when_ready)
        else:
            self._release(freeze_first=False)

    def _record_approval(self) -> None:
        message = "Approved"
        still_open = sum(pin.finding.counts for pin in self._host.model.pins)
        if still_open:
            message += f", with {counted(still_open, 'item')} of feedback still open"
        self._host.access.apply(lambda work: answer(require_plan(work), approved=True), message)

    def _release_when_ready(self, freeze_first: bool) -> None:
        release = partial(self._release, freeze_first)
        if not freeze_first:
            release()
            return
        self._host.show(ViewName.FALSIFY)
        commands = falsify.commands_to_approve
        self._host.steps.run(ViewName.FALSIFY, falsify.falsify, commands, then=release)

    def _release(self, freeze_first: bool) -> None:
        """Let the agent start, and follow the plan to where it is kept from now on."""

        def release(work: Work) -> str:
            work = require_plan(work)
            if freeze_first:
                freeze(work)
            answer(work, approved=True)
            path = handoff.adopt(work)
            handoff.give_answer(work.repo, work.plan.path, handoff.Answer(True, path))
            return path

        self._host.access.query(release, self._open_plan)

    def _open_plan(self, path: str) -> None:
        self._host.application.open_plan(self._host.subject.repo, path)
